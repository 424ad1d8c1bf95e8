"""Routes that change a study while it runs."""
