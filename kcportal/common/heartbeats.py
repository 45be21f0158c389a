"""Signs of life from a process that is busy with something else."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django import db
from django.conf import settings
from django.db import connection

logger = logging.getLogger(__name__)


@contextmanager
def repeating(action: Callable[[], object], heartbeats: int = 1) -> Iterator[None]:
    """Call `action` in a thread every so many heartbeats, even while the database is down."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(heartbeats * settings.JOB_HEARTBEAT_SECONDS):
            try:
                action()
            except db.Error as error:
                logger.warning("The database failed at a heartbeat: %s", error)
            finally:
                connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
