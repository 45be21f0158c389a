"""The demo's small book, and a library that fills its gap. Each chapter is a TOML file."""

import tomllib
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from django.db import transaction

from kcportal.courses.actions import create_course
from kcportal.courses.models import Course
from kcportal.exchange.formats.items import Item
from kcportal.exchange.importing import import_records
from kcportal.exchange.records import check_items

TITLE = "Demo: Programming in Python"
LIBRARY_TITLE = "Demo: A library on files"
_FOLDER = Path(__file__).parent


def demo_items(folder: Path = _FOLDER) -> Iterator[Item]:
    places = count(1)
    for path in sorted(folder.glob("*.toml")):
        content = tomllib.loads(path.read_text("utf-8"))
        for key, fields in content["activities"].items():
            yield Item(key, {"id": key, "topic": content["topic"], "place": next(places), **fields})


@transaction.atomic
def create_demo_course() -> Course:
    course = create_course(TITLE)
    import_records(course, check_items(demo_items()).records)
    return course


@transaction.atomic
def create_demo_library() -> Course:
    library = create_course(LIBRARY_TITLE)
    import_records(library, check_items(demo_items(_FOLDER / "library")).records)
    return library
