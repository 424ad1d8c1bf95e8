"""Setting a campaign up, and the team of any study."""
