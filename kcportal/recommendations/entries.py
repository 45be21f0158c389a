"""The few facts of each activity that lists need, read again only as far as they have changed."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Sum

from kcportal.courses.derived import PerCourse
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
    entries: list[Entry]  # in the order of their numbers
    last_change: datetime | None
    revisions: int  # their sum. Every write raises one, so it shows whether a patch missed any


def _listing(course: Course, previous: Listing | None) -> Listing:
    now = course.activities.aggregate(
        count=Count("pk"), revisions=Sum("revision", default=0), last=Max("updated_at")
    )

    def fits(entries: list[Entry], revisions: int) -> bool:
        return (len(entries), revisions) == (now["count"], now["revisions"])

    if previous and previous.last_change:
        if previous.last_change == now["last"] and fits(previous.entries, previous.revisions):
            return previous
        entries = _patched(course, previous.entries, previous.last_change)
        if fits(entries, sum(entry.revision for entry in entries)):
            return Listing(entries, now["last"], now["revisions"])
    entries = [Entry(*row) for row in course.activities.order_by("pk").values_list(*Entry._fields)]
    return Listing(entries, now["last"], sum(entry.revision for entry in entries))


def _patched(course: Course, known: list[Entry], since: datetime) -> list[Entry]:
    entries = {entry.pk: entry for entry in known}
    changed = Activity.with_deleted.filter(course=course, updated_at__gt=since).order_by()
    for is_deleted, *fields in changed.values_list("is_deleted", *Entry._fields):
        entry = Entry(*fields)
        if is_deleted:
            entries.pop(entry.pk, None)
        else:
            entries[entry.pk] = entry
    return sorted(entries.values())


# It stays the same object for as long as no activity changes.
listing_of = PerCourse(_listing, lambda listing: len(listing.entries))
