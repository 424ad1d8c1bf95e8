"""A whole installation as one file, which restores into SQLite or PostgreSQL whichever it came from."""

from acquisition.backup.restoring import Restored, restore
from acquisition.backup.saving import save

__all__ = ["Restored", "restore", "save"]
