"""Every step of curation is the difference between two snapshots, so one undo serves them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from django.db import transaction

from kcportal.accounts.models import User
from kcportal.bundles.models import Bundle, Change, Placement, Rejection
from kcportal.common.errors import Conflict
from kcportal.courses.activities import change_activities
from kcportal.courses.models import Course

# Keys are "what number...". An absent key stands for nothing, as does None.
Snapshot = dict[str, Any]


@contextmanager
def recording(course: Course, author: User | None, summary: str = "") -> Iterator[Change]:
    """All or nothing, and one at a time. The summary may be set on the way."""
    with transaction.atomic():
        course.lock()
        change, before = Change(course=course, author=author, summary=summary), _snapshot(course)
        yield change
        after = _snapshot(course)
        if touched := [key for key in before | after if before.get(key) != after.get(key)]:
            change.before = {key: before.get(key) for key in touched}
            change.after = {key: after.get(key) for key in touched}
            change.save()


def undo(change: Change, author: User) -> None:
    course = change.course
    what = change.summary.removeprefix("Undid: ").removeprefix("Redid: ")
    with recording(course, author, f"{'Redid' if change.is_undo else 'Undid'}: {what}") as step:
        step.is_undo = not change.is_undo
        if not course.changes.filter(pk=change.pk, is_undone=False).update(is_undone=True):
            raise Conflict("That change has been undone already.")
        now = _snapshot(course)
        # What was said of an activity that has been deleted since no longer matters.
        keys = [key for key in change.after if all(f"kind {pk}" in now for pk in _activities(key))]
        if any(now.get(key) != change.after[key] for key in keys):
            raise Conflict("A later change touched the same things. Undo that one first.")
        _restore(course, {key: change.before[key] for key in keys})


def _snapshot(course: Course) -> Snapshot:
    state: Snapshot = {}
    for pk, name, position in course.bundles.values_list("pk", "name", "position"):
        state |= {f"name {pk}": name, f"position {pk}": position}
    columns = "pk", "kind", "topic", "placement__bundle", "placement__position"
    for pk, kind, topic, bundle, position in course.activities.values_list(*columns):
        place = [bundle, position] if bundle else None
        state |= {f"kind {pk}": kind, f"topic {pk}": topic, f"place {pk}": place}
    return state | {
        f"apart {a} {b}": True for a, b in course.rejections.values_list("first", "second")
    }


def _activities(key: str) -> list[str]:
    what, *numbers = key.split()
    return [] if what in ("name", "position") else numbers


def _restore(course: Course, state: Snapshot) -> None:
    def of(what: str) -> dict[Any, Any]:
        return {k.split(maxsplit=1)[1]: value for k, value in state.items() if k.startswith(what)}

    Placement.objects.filter(activity__in=of("place")).delete()
    _restore_bundles(course, of("name"), of("position"))
    places = {pk: place for pk, place in of("place").items() if place}
    if {place[0] for place in places.values()} - set(course.bundles.values_list("pk", flat=True)):
        raise Conflict("The bundle that this would restore them to is gone. Undo that first.")
    Placement.objects.bulk_create(
        Placement(activity_id=pk, bundle_id=bundle, position=at)
        for pk, (bundle, at) in places.items()
    )

    topics = {topic.pk: topic for topic in course.topics.all()}
    for field in ("kind", "topic"):
        ordered = sorted(of(field).items(), key=lambda item: str(item[1]))
        for value, items in groupby(ordered, key=lambda item: item[1]):
            activities = course.activities.filter(pk__in=[pk for pk, _ in items])
            change_activities(
                course, activities, **{field: topics.get(value) if field == "topic" else value}
            )

    for pair, is_apart in of("apart").items():
        first, second = pair.split()
        if is_apart:
            Rejection.objects.create(course=course, first_id=first, second_id=second)
        else:
            course.rejections.filter(first=first, second=second).delete()


def _restore_bundles(course: Course, names: dict[str, Any], positions: dict[str, Any]) -> None:
    doomed = course.bundles.filter(pk__in=[pk for pk, name in names.items() if name is None])
    if doomed.filter(placements__isnull=False).exists():
        raise Conflict("Activities were added to that bundle since. Undo that first.")
    doomed.delete()
    taken = {
        name.casefold()
        for name in course.bundles.exclude(pk__in=names).values_list("name", flat=True)
    }
    for pk in names | positions:
        values = {"name": names.get(pk), "position": positions.get(pk)}
        if (values["name"] or "").casefold() in taken:
            raise Conflict(f"Another bundle is now called “{values['name']}”. Rename it first.")
        if values := {field: value for field, value in values.items() if value is not None}:
            Bundle.objects.update_or_create(values, pk=pk, course=course)
