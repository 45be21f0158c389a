"""A course in the order in which students read it, and what they get of it."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

from cachetools import LRUCache, cached

from kcportal.bundles.models import members_by_bundle
from kcportal.courses.derived import PerCourse
from kcportal.courses.for_students import StudentActivity, without_solution
from kcportal.courses.guard import Guard, Leak, Secrets
from kcportal.courses.models import IN_BOOK_ORDER, Activity, Course, Kind, Topic

# Each activity is compared with every challenge of its lesson, so a longer topic makes several.
_LONGEST_LESSON = 150  # activities
_LESSONS_KEPT = 64

State = tuple[tuple[int, object], ...]  # activities, each with the time of its last change


class Unit(NamedTuple):
    """A bundle, or an activity that is in none. A bundle stands where its first member does."""

    bundle: int | None
    members: tuple[int, ...]  # the examples first
    topic: Topic | None
    section: str


@dataclass(eq=False)
class Lesson:
    units: list[Unit] = field(default_factory=list)
    pks: list[int] = field(default_factory=list)

    def state(self) -> State:
        activities = Activity.with_deleted.filter(pk__in=self.pks)
        return tuple(activities.values_list("pk", "updated_at"))

    def secrets(self) -> Secrets:
        return _secrets_in(self.state())

    def leaks(self) -> list[Leak]:
        """All that its activities give away, whether confirmed or not."""
        activities = Activity.with_deleted.filter(hold="").in_bulk(self.pks)
        secrets = self.secrets()
        return [
            leak
            for unit in self.units
            for pk in unit.members
            if pk in activities
            for leak in secrets.leaks_in(without_solution(activities[pk]), beside=unit.members)
        ]


@cached(LRUCache(_LESSONS_KEPT), lock=threading.Lock())
def _secrets_in(state: State) -> Secrets:
    return Secrets(list(Activity.with_deleted.filter(pk__in=dict(state), kind=Kind.CHALLENGE)))


class Lessons:
    """A course's topics, each in the order of its book. Without a book, bundles come first."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.guard = Guard(course)
        self.examples = set[int]()
        self.units = list(self._units())
        self.unit_of = {pk: unit for unit in self.units for pk in unit.members}
        self.all = list(_divided(self.units))
        self.lesson_of = {pk: lesson for lesson in self.all for pk in lesson.pks}

    def _units(self) -> Iterator[Unit]:
        activities = self.course.activities.order_by(*IN_BOOK_ORDER)
        rows = activities.values_list("pk", "kind", "topic", "section", "place")
        whereabouts = {}
        for pk, kind, topic_pk, section, place in rows:
            whereabouts[pk] = topic_pk, section, place
            if kind == Kind.EXAMPLE:
                self.examples.add(pk)

        groups: list[tuple[int | None, list[int]]] = [*members_by_bundle(self.course).items()]
        bundled = {pk for _, pks in groups for pk in pks}
        groups += [(None, [pk]) for pk in whereabouts if pk not in bundled]

        topics = {topic.pk: topic for topic in self.course.topics.all()}
        by_topic = defaultdict(list)
        for bundle, pks in groups:
            if present := [pk for pk in pks if pk in whereabouts]:
                topic_pk, section, place = whereabouts[present[0]]
                members = tuple(sorted(present, key=lambda pk: pk not in self.examples))
                unit = Unit(bundle, members, topics.get(topic_pk), section)
                by_topic[unit.topic].append((place or float("inf"), unit))
        for topic in [*topics.values(), None]:
            yield from (unit for _, unit in sorted(by_topic[topic], key=lambda each: each[0]))

    def number_of(self, pk: int) -> int:
        """An activity's number among those of its kind in its topic."""
        return self._numbers[pk]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        counters: dict[object, Iterator[int]] = defaultdict(lambda: count(1))
        return {
            pk: next(counters[unit.topic, pk in self.examples])
            for unit in self.units
            for pk in unit.members
        }

    def for_students(self, activities: Iterable[Activity]) -> dict[int, StudentActivity]:
        """What students get of these, by their numbers."""
        secrets: dict[Lesson, Secrets] = {}
        found = {}
        for activity in activities:
            if not (lesson := self.lesson_of.get(activity.pk)):
                continue  # it was added a moment ago
            if lesson not in secrets:
                secrets[lesson] = lesson.secrets()
            beside = self.unit_of[activity.pk].members
            if shown := self.guard.for_students(activity, secrets[lesson], beside):
                found[activity.pk] = shown
        return found


def _divided(units: Iterable[Unit]) -> Iterator[Lesson]:
    lesson = Lesson()
    for unit in units:
        is_full = len(lesson.pks) >= _LONGEST_LESSON
        if lesson.units and (is_full or unit.topic != lesson.units[0].topic):
            yield lesson
            lesson = Lesson()
        lesson.units.append(unit)
        lesson.pks += unit.members
    if lesson.units:
        yield lesson


lessons_of = PerCourse[Lessons](lambda course, _: Lessons(course), lambda each: len(each.unit_of))
