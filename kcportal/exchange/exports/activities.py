"""Every field of every activity, in the layout that the importers read."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import F

from kcportal.common.tables import Table
from kcportal.courses.models import Course
from kcportal.exchange.formats.columns import NAMES
from kcportal.exchange.merging import value_of


def _rows(course: Course) -> Iterator[dict[str, Any]]:
    """An import creates topics and bundles in the order that it meets them."""
    order = ("topic__position", "placement__bundle__position", "placement__position", "pk")
    activities = course.activities.select_related("topic", "placement__bundle")
    for activity in activities.order_by(*(F(name).asc(nulls_last=True) for name in order)):
        yield {name: value_of(activity, "key" if name == "id" else name) for name in NAMES}


def as_jsonl(course: Course) -> Iterator[str]:
    return (json.dumps(row, ensure_ascii=False) + "\n" for row in _rows(course))


def as_csv(course: Course) -> Iterator[str]:
    def cell(value: object) -> object:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return Table(list(NAMES), ([*map(cell, row.values())] for row in _rows(course))).lines()
