"""Researchers: signing in, API tokens, teams, and who may do what."""
