"""Gold questions, and whose answers count."""
