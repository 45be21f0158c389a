"""The demo course: a TOML file for each topic, in teaching order."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from kcportal.courses.actions import create_course
from kcportal.courses.models import Course
from kcportal.exchange.importing import import_records
from kcportal.exchange.records import Item, check_items

TITLE = "Demo: Programming in Python"


def demo_items() -> Iterator[Item]:
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        content = tomllib.loads(path.read_text("utf-8"))
        for key, fields in content["activities"].items():
            yield Item(key, {"id": key, "topic": content["topic"], **fields})


@transaction.atomic
def create_demo_course() -> Course:
    course = create_course(TITLE)
    import_records(course, check_items(demo_items()).records)
    return course
