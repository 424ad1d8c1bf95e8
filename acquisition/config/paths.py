"""The data folder, which holds the database and the generated secret."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    return Path(os.environ.get("RETOLD_DATA_DIR") or platformdirs.user_data_dir("retold")).expanduser()


def secret_key() -> str:
    """`RETOLD_SECRET_KEY`, or a key that is generated once and kept in the data folder."""
    if key := os.environ.get("RETOLD_SECRET_KEY"):
        return key
    path = data_dir() / "secret_key"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Linking a finished file makes processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
