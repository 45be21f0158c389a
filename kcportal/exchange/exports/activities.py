"""Every field of every activity, in the layout that the importers read."""

import json
from collections.abc import Iterator
from typing import Any

from kcportal.bundles.models import Placement, bundle_by_bundle
from kcportal.common.tables import Table
from kcportal.courses.models import Course
from kcportal.courses.pictures import digests_in, embedded
from kcportal.exchange.formats.columns import EXPORTED, NAMES
from kcportal.exchange.merging import value_of


def _rows(course: Course, *, with_pictures: bool) -> Iterator[dict[str, Any]]:
    """A row for each activity.

    Their teaching order cannot show empty topics, or bundles that span several.
    """
    placements = Placement.objects.filter(bundle__course=course).order_by(
        "bundle", "position", "pk"
    )
    ranks = {pk: rank for rank, pk in enumerate(placements.values_list("activity", flat=True), 1)}
    topics = [topic.name for topic in course.topics.all()]
    activities = bundle_by_bundle(course.activities.all()).select_related(
        "topic", "placement__bundle"
    )
    for number, activity in enumerate(activities.iterator()):
        row = {name: value_of(activity, "key" if name == "id" else name) for name in NAMES}
        row["blanks_in_doubt"] = activity.blanks_in_doubt
        row["bundle_rank"] = ranks.get(activity.pk, 0)
        row["all_topics"] = topics if number == 0 else []
        row |= {"hold": activity.hold, "place": activity.place, "series": activity.series}
        row |= {"blocks": activity.blocks, "output": activity.output}
        digests = digests_in([activity.statement]) if with_pictures else set()
        row["pictures"] = {digest: embedded(digest) for digest in sorted(digests)}
        yield row


def as_jsonl(course: Course) -> Iterator[str]:
    return (json.dumps(row, ensure_ascii=False) + "\n" for row in _rows(course, with_pictures=True))


def as_csv(course: Course) -> Iterator[str]:
    def cell(value: object) -> object:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    # A spreadsheet's cell has no room for a picture.
    rows = ([*map(cell, row.values())] for row in _rows(course, with_pictures=False))
    return Table([*NAMES, *EXPORTED], rows).lines()
