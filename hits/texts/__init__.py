"""What workers write, and what they are told."""
