"""The few facts of each activity that lists need, read again only as far as they have changed."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Sum

from kcportal.courses.models import Activity, Course

Revision = tuple[int, int]  # an activity's number, and that of its revision


class Entry(NamedTuple):
    pk: int
    revision: int
    key: str
    title: str
    kind: str
    language: str
    topic_id: int | None
    is_unsolved: bool
    fingerprint: str
    section: str
    place: int | None
    series: str
    stand_in_source: str

    @property
    def has_code(self) -> bool:
        return not self.is_unsolved or bool(self.stand_in_source)


class Listing(NamedTuple):
    entries: dict[int, Entry]  # by their numbers
    last_change: datetime | None


def list_entries(course: Course, previous: Listing | None = None) -> Listing:
    """The course's entries, patched from an earlier listing.

    Every write raises a revision, so their sum shows whether a patch has missed one.
    """
    now = course.activities.aggregate(
        count=Count("pk"), revisions=Sum("revision", default=0), last=Max("updated_at")
    )
    if previous and previous.last_change:
        entries = _patched(course, previous.entries, previous.last_change)
        revisions = sum(entry.revision for entry in entries.values())
        if (len(entries), revisions) == (now["count"], now["revisions"]):
            return Listing(entries, now["last"])
    rows = course.activities.values_list(*Entry._fields)
    return Listing({row[0]: Entry(*row) for row in rows}, now["last"])


def _patched(course: Course, known: dict[int, Entry], since: datetime) -> dict[int, Entry]:
    entries = dict(known)
    changed = Activity.with_deleted.filter(course=course, updated_at__gt=since).order_by()
    for is_deleted, *fields in changed.values_list("is_deleted", *Entry._fields):
        entry = Entry(*fields)
        if is_deleted:
            entries.pop(entry.pk, None)
        else:
            entries[entry.pk] = entry
    return entries
