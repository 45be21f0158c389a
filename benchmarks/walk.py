"""Run inside a portal: times every address of the access test's list, in milliseconds."""

import re
import resource
import time
from collections.abc import Iterator
from itertools import islice
from statistics import median
from typing import Any

from django.conf import settings
from django.db import transaction
from django.test import Client

from benchmarks.large_course import Things
from benchmarks.measuring import COURSE, seconds
from kcportal.accounts.models import User
from kcportal.courses.activities import save_activity
from kcportal.courses.models import Course
from kcportal.exchange.exports import EXPORTS
from kcportal.recommendations import catalogue
from tests.kcportal.addresses import RULES, address, is_in_course
from tests.kcportal.test_every_address import body_for, requests_to, sending

TIMES = 3
FIRST_LINES = 50  # of a streamed download. The commands time the whole of it


def timed_requests(things: Things) -> Iterator[tuple[str, str, str, str]]:
    """A label, the address's name, the method and the path."""
    for name in RULES:
        for method, _ in requests_to(name):
            if name == "exchange:export":
                for export in EXPORTS:
                    yield (
                        f"get {name} {export}",
                        name,
                        method,
                        address(name, COURSE, {"export": export}),
                    )
            else:
                yield f"{method} {name}", name, method, address(name, COURSE, things)
    search = address("bundles:activities", COURSE, things) + "?q=return+value"
    yield "get bundles:activities search", "bundles:activities", "get", search


class Walker:
    def __init__(self, things: Things) -> None:
        self.things = things
        self.client = Client(SERVER_NAME="localhost")
        judge = User.objects.get(username="judge")
        self.client.force_login(judge)
        self.course = Course.objects.get(slug=COURSE)
        self.edited = self.course.activities.filter(pk__gt=things["long"])[99]  # no problem's

    def time(self, name: str, method: str, path: str) -> float:
        """A write is rolled back, and so is the process's catalogue."""
        self.course.refresh_from_db()
        warm = catalogue.catalogue_of(self.course)
        inherited = dict(warm.inherited)
        body = body_for(name, method, self.things)
        start = time.perf_counter()
        with sending(self.client, method, path, body) as response:
            for _ in islice(response, FIRST_LINES):
                pass
            took = time.perf_counter() - start
        assert response.status_code < 400, (name, response.status_code)
        warm.inherited.update(inherited)
        catalogue.catalogue_of._kept[self.course.pk, self.course.created_at] = (
            self.course.revision,
            warm,
        )
        return 1000 * took

    def time_after_an_edit(self, name: str, path: str) -> float:
        with transaction.atomic():
            self.edited.refresh_from_db()
            save_activity(self.edited)
            self.course.jobs.filter(kind="vectors", state="queued").delete()
        return 1000 * seconds(
            lambda: self.client.get(path, body_for(name, "get", self.things)).getvalue()
        )


@transaction.atomic
def walk(things: Things, only: str = "") -> dict[str, Any]:
    settings.LLM_URL, settings.LLM_MODEL = "http://127.0.0.1:9/v1", "unused"  # no job is run
    walker = Walker(things)
    times = {}
    wanted = [each for each in timed_requests(things) if re.search(only, each[0])]
    for label, name, method, path in wanted:
        walker.time(name, method, path)
        times[label] = median(walker.time(name, method, path) for _ in range(TIMES))
    for label, name, method, path in wanted:
        if method == "get" and is_in_course(name) and name != "exchange:export":
            walker.client.get(path)
            after = (walker.time_after_an_edit(name, path) for _ in range(TIMES))
            times[f"{label}, after an edit"] = median(after)
    transaction.set_rollback(True)  # so that another run finds the course as it was
    return {"times": times, "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}
