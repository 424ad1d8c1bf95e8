"""Whether there is room to store an answer."""

import shutil
import time

from django.conf import settings

LEAST_FREE = 16 * 2**20
REMEMBERED = 60  # seconds
_DISK_FULL = "53100"  # PostgreSQL's code
_full_until = 0.0


def note(error: Exception) -> bool:
    """Whether this error of the database was for lack of room. PostgreSQL's disk may be one that we cannot see."""
    global _full_until
    if getattr(error.__cause__, "pgcode", None) == _DISK_FULL:
        _full_until = time.monotonic() + REMEMBERED
    return is_full()


def is_full() -> bool:
    folder = settings.DATA_DIR
    return time.monotonic() < _full_until or (folder.exists() and shutil.disk_usage(folder).free < LEAST_FREE)
