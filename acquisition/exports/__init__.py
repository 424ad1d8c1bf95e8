"""A campaign's corpus and votes as files."""
