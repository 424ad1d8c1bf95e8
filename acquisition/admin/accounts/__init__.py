"""Signing in, the first researcher, the list of researchers, and API tokens."""
