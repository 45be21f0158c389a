"""Making sure that deleted rows leave SQLite's files."""

import logging
import sqlite3
from contextlib import closing

from django.db import connection

logger = logging.getLogger(__name__)

_SECONDS_TO_WAIT = 1  # writers wait meanwhile


def erase_deleted_rows() -> None:
    """Overwrite deleted rows in SQLite's files.

    `secure_delete` reaches the main file at a checkpoint, and the log when it is truncated. A long
    reader, such as a backup, holds both up. Workers therefore repeat this as they tidy.
    """
    if connection.vendor != "sqlite":
        return
    try:
        name = connection.settings_dict["NAME"]
        with closing(sqlite3.connect(name, _SECONDS_TO_WAIT, uri=True)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.OperationalError as error:
        logger.warning("Deleted rows will be erased later: %s", error)
