"""The end of a study: anonymising it, and deleting it."""
