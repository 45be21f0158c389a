"""Files in the data folder that only their owner may read."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def stored_secret_key(path: Path) -> str:
    """The secret key in this file.

    Made on first use. A hard link publishes it whole, so processes that race all agree.
    """
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def keep_private(database: Path) -> None:
    """Create a SQLite file before SQLite does, since its logs inherit its permissions."""
    with suppress(FileExistsError):
        database.touch(0o600, exist_ok=False)
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{database}{ending}").chmod(0o600)
