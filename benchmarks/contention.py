"""How long others wait while something large goes on."""

import re
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

import requests

from benchmarks.measuring import COURSE, seconds
from tests.kcportal.writes import PASSWORD
from tests.portal import Portal
from tests.services.client import signed_in

STUDENTS = 300
STAFF_PAGES = ("activities/", "bundles/", "kcs/")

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


def class_arrives(portal: Portal, things: dict[str, Any]) -> str:
    """Each student opens the link, a bundle and the style sheets, within one minute."""
    link = f"{portal.url}/s/{things['student_link']}/"
    staff = signed_in(portal, "judge", PASSWORD)
    lessons = re.findall(r'href="(\?\w+=\d+)"', requests.get(link).text)[:30]
    sheets = [f"{portal.url}/static/common/{name}.css" for name in ("portal", "layout", "code")]

    def browse(until: float) -> float:
        rounds = []
        while time.monotonic() < until:
            pages = (f"{portal.url}/courses/{COURSE}/{page}" for page in STAFF_PAGES)
            rounds.append(sum(seconds(partial(staff.get, page)) for page in pages))
        return sum(rounds) / len(rounds)

    def student(number: int) -> list[int]:
        time.sleep(max(0, start + 60 * number / STUDENTS - time.monotonic()))
        addresses = [link, link + lessons[number % len(lessons)], *sheets]
        return [requests.get(each, timeout=30).status_code for each in addresses]

    browse(time.monotonic() + 3)
    alone = browse(time.monotonic() + 15)
    start = time.monotonic()
    with ThreadPoolExecutor(50) as students:
        visits = students.map(student, range(STUDENTS))
        crowded = browse(start + 60)
        statuses = Counter(status for visit in visits for status in visit)
    return (
        f"{STUDENTS} students get {dict(statuses)}; staff pages take {crowded / alone:.2f}x as long"
    )
