"""What students do not get, and letting them have it."""

import threading
from collections.abc import Collection, Sequence, Set
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.db.models import Count, QuerySet

from kcportal.accounts.models import User
from kcportal.bundles.lessons import Lesson, lessons_of
from kcportal.common.errors import Conflict
from kcportal.common.text import listed
from kcportal.courses.activities import change_activities
from kcportal.courses.guard import Leak
from kcportal.courses.holds import Hold
from kcportal.courses.models import Activity, Course
from kcportal.history.models import Change
from kcportal.history.recording import recording

_LESSONS_KEPT = 5_000


class Reason(NamedTuple):
    hold: Hold
    size: int


def held(course: Course) -> QuerySet[Activity]:
    return course.activities.exclude(hold="")


def reasons_among(held: QuerySet[Activity]) -> list[Reason]:
    sizes = held.order_by("hold").values_list("hold").annotate(Count("pk"))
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


def unconfirmed_leaks(course: Course, among: Set[int] | None = None) -> list[Leak]:
    """What the guard keeps from students in the course, or `among` some activities of it."""
    lessons = lessons_of(course)
    among = lessons.unit_of.keys() if among is None else among
    concerned = (lesson for lesson in lessons.all if not among.isdisjoint(lesson.pks))
    leaks = (leak for lesson in concerned for leak in _leaks_in(lesson) if leak.activity in among)
    return [leak for leak in leaks if leak.digest not in lessons.guard.confirmed]


def _key(lesson: Lesson) -> object:
    return hash((lesson.state(), *(unit.members for unit in lesson.units)))


@cached(LRUCache(_LESSONS_KEPT), _key, lock=threading.Lock())
def _leaks_in(lesson: Lesson) -> list[Leak]:
    return lesson.leaks()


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
