"""The copy of a SQLite database that is kept for a while after a migration."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.dispatch import receiver
from django.utils import timezone

from kcportal.common.errors import Refused
from kcportal.common.schema import is_up_to_date
from kcportal.jobs.sweeper import tidying

LIFE = timedelta(days=7)  # no longer, since it holds what is deleted afterwards


def copy_before_migrating() -> Path | None:
    """Copy the database, if it is SQLite's, has been in use, and has migrations to come."""
    if connection.vendor != "sqlite" or not MigrationRecorder(connection).has_table():
        return None
    if is_up_to_date():
        return None
    path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        path.unlink()
        raise Refused(
            f"The database could not be copied ({error}), and is not migrated."
        ) from error
    return path


@receiver(tidying)
def delete_old_copies(**_: object) -> None:
    for path in settings.DATA_DIR.glob("before-upgrade-*.sqlite3"):
        if path.stat().st_mtime < (timezone.now() - LIFE).timestamp():
            path.unlink(missing_ok=True)
