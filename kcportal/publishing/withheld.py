"""What students do not get, and letting them have it."""

import threading
from collections.abc import Collection, Sequence
from typing import NamedTuple

from cachetools import LRUCache
from django.db.models import Count, QuerySet

from kcportal.accounts.models import User
from kcportal.bundles.models import members_by_bundle
from kcportal.common.errors import Conflict
from kcportal.common.text import listed
from kcportal.courses.activities import change_activities
from kcportal.courses.guard import Guard, Leak, leaks_among
from kcportal.courses.holds import Hold
from kcportal.courses.models import Activity, Course, Kind
from kcportal.history.models import Change
from kcportal.history.recording import recording

_LOADED_AT_ONCE = 200  # bundles

_leaks: LRUCache[object, list[Leak]] = LRUCache(100_000)  # by the state of a bundle's members
_lock = threading.Lock()


class Reason(NamedTuple):
    hold: Hold
    size: int


def held(course: Course) -> QuerySet[Activity]:
    return course.activities.exclude(hold="")


def reasons_in(course: Course) -> list[Reason]:
    sizes = held(course).order_by("hold").values_list("hold").annotate(Count("pk"))
    return [Reason(Hold(hold), size) for hold, size in sizes]


def release(
    course: Course, user: User, activities: QuerySet[Activity], seen: int | None = None
) -> Change:
    """Let students have held activities. `seen` is how many of them the page showed."""
    with recording(course, user) as step:
        titles = dict(activities.exclude(hold="").values_list("pk", "title"))
        if not titles or seen not in (None, len(titles)):
            raise Conflict("What is held has changed since you saw it, so nothing was released.")
        step.watch("hold", titles)
        change_activities(course, course.activities.filter(pk__in=titles), hold="")
        step.change.summary = f"Released {listed(list(titles.values()))} to students"
    return step.change


def unconfirmed_leaks(course: Course) -> list[Leak]:
    """What the guard keeps from students in the whole course. Only what has changed is read."""
    rows = course.activities.order_by("pk").values_list("pk", "kind", "updated_at")
    loose = {pk: (pk, kind, updated_at) for pk, kind, updated_at in rows}
    bundles = members_by_bundle(course).values()
    groups = [tuple(loose.pop(pk) for pk in pks if pk in loose) for pks in bundles]
    groups += [(state,) for state in loose.values() if state[1] == Kind.CHALLENGE]
    with _lock:
        found = {group: _leaks[group] for group in groups if group in _leaks}
    missing = [group for group in groups if group not in found]
    for start in range(0, len(missing), _LOADED_AT_ONCE):
        batch = missing[start : start + _LOADED_AT_ONCE]
        activities = Activity.with_deleted.in_bulk([pk for group in batch for pk, *_ in group])
        for group in batch:
            found[group] = leaks_among([activities[pk] for pk, *_ in group])
    with _lock:
        _leaks.update({group: found[group] for group in missing})
    confirmed = Guard(course).confirmed
    return [leak for group in groups for leak in found[group] if leak.digest not in confirmed]


def with_titles(course: Course, leaks: Sequence[Leak]) -> list[tuple[Leak, str, str]]:
    pks = {pk for leak in leaks for pk in (leak.activity, leak.challenge)}
    titles = dict(
        Activity.with_deleted.filter(course=course, pk__in=pks).values_list("pk", "title")
    )
    return [(leak, titles[leak.activity], titles[leak.challenge]) for leak in leaks]


def confirm(course: Course, user: User, digests: Collection[str]) -> Change:
    """Let students have what these leaks kept back, for as long as neither side is edited."""
    wanted = set(digests)
    leaks = [leak for leak in unconfirmed_leaks(course) if leak.digest in wanted]
    if not leaks:
        raise Conflict("That has been confirmed or edited since you saw it.")
    with recording(course, user) as step:
        step.watch("confirmed", (leak.digest for leak in leaks))
        for leak in leaks:
            course.confirmations.get_or_create(digest=leak.digest)
        titles = dict.fromkeys(title for _, title, _ in with_titles(course, leaks))
        step.change.summary = f"Confirmed that students get {listed(list(titles))}"
    return step.change
