"""How long others wait while something large goes on."""

import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

from benchmarks.measuring import seconds
from tests.portal import Portal

Result = TypeVar("Result")


def with_longest_wait(portal: Portal, work: Callable[[], Result]) -> tuple[Result, float]:
    """Meanwhile another writer asks for SQLite's lock twenty times a second."""
    path = portal.folder / "data" / "portal.sqlite3"
    longest = 0.0
    with (
        ThreadPoolExecutor(1) as pool,
        closing(sqlite3.connect(path, 120, isolation_level=None)) as database,
    ):
        running = pool.submit(work)
        while not running.done():
            longest = max(longest, seconds(lambda: database.execute("BEGIN IMMEDIATE")))
            database.execute("ROLLBACK")
            time.sleep(0.05)
    return running.result(), longest
