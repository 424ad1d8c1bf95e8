"""Reading large or live tables."""
