"""The staff's pages while a whole class opens one large bundle, and an instructor edits it."""

import asyncio
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.corpus import course_rows
from benchmarks.measuring import seconds, write_rows
from tests.portal import Portal
from tests.services.client import Api, signed_in

STUDENTS = 300
ACTIVITIES = 1_000
IN_THE_BUNDLE = 200
SECONDS = 30
STAFF_PAGES = ("", "activities/", "bundles/", "kcs/")
SHEETS = [f"/static/common/{name}.css" for name in ("portal", "tokens", "layout", "code")]


async def student(link: str) -> tuple[int, float]:
    """One visit: the page's status, and its seconds. The connection stays open, as a browser's."""
    address = urlsplit(link)
    start = time.perf_counter()
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    statuses = []
    for path in (address.path, *SHEETS):
        writer.write(f"GET {path} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        await reader.readexactly(int(head.partition("Content-Length:")[2].split()[0]))
        statuses.append(int(head.split()[1]))
    taken = time.perf_counter() - start
    await asyncio.sleep(1)
    writer.close()
    return max(statuses), taken


async def classes(link: str) -> list[tuple[int, float]]:
    """One whole class after another, each arriving at once."""
    visits = []
    until = time.monotonic() + SECONDS
    while time.monotonic() < until:
        visits += await asyncio.gather(*(student(link) for _ in range(STUDENTS)))
    return visits


def run_classes(link: str) -> list[tuple[int, float]]:
    return asyncio.run(classes(link))


def staff_times(portal: Portal, api: Api) -> dict[str, list[float]]:
    """The times of pages in the class's course and in another, with an edit every two seconds."""
    staff = signed_in(portal)
    activity = api.first_activity("class")
    stop = threading.Event()

    def edit() -> None:
        while not stop.wait(2):
            api("patch", activity, json={"statement": f"Edited at {time.time()}."})

    threading.Thread(target=edit).start()
    times: dict[str, list[float]] = {"class": [], "other": []}
    until = time.monotonic() + SECONDS
    while time.monotonic() < until:
        for course, taken in times.items():
            for page in STAFF_PAGES:
                taken.append(seconds(partial(staff.get, f"{portal.url}/courses/{course}/{page}")))
                time.sleep(0.2)
    stop.set()
    return times


def main(folder: Path) -> None:
    portal = Portal(folder)
    rows = [row | {"statement": f"Write {row['title']}."} for row in course_rows(ACTIVITIES)]
    bundled = [row | {"bundle": "Large"} for row in rows[:IN_THE_BUNDLE]]
    portal.manage("migrate")
    for name, own in (("class", bundled + rows[IN_THE_BUNDLE:]), ("other", rows[:100])):
        portal.manage("import_course", name, write_rows(folder / "rows.jsonl", own))
        portal.manage("train", name)
    with portal.serving("--no-workers"), ProcessPoolExecutor(1) as elsewhere:
        api = Api(portal)
        api("post", "class/publications/", json={"whole_course": True})
        (bundle,) = api("get", "class/bundles/")["results"]
        link = api("post", "class/publications/", json={"bundle": bundle["id"]})["link"]
        alone = staff_times(portal, api)
        visiting = elsewhere.submit(run_classes, link)
        crowded = staff_times(portal, api)
        statuses, waits = zip(*visiting.result(), strict=True)
    print(
        f"Students get {dict(Counter(statuses))}, in {median(waits):.1f} s, {max(waits):.1f} worst"
    )
    for course, usual in alone.items():
        ratio = mean(crowded[course]) / mean(usual)
        slowest = f"the slowest {max(crowded[course]):.2f} s against {max(usual):.2f}"
        print(f"Staff pages of “{course}” take {ratio:.2f}x as long, {slowest}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
