"""Handing tasks out and taking answers in."""
