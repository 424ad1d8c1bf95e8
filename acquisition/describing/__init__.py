"""Reports on any corpus of pairs."""
