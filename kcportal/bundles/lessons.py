"""A course in the order in which students read it, and what they get of it."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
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


class Layout(NamedTuple):
    """All that the order of a course rests on. Most edits change none of it."""

    activities: list[tuple[int, str, int | None, str, int | None]]
    bundles: list[tuple[int, list[int]]]
    topics: list[tuple[Topic, str, int]]  # topics compare by their numbers alone

    @classmethod
    def of(cls, course: Course) -> "Layout":
        activities = course.activities.order_by(*IN_BOOK_ORDER)
        return cls(
            list(activities.values_list("pk", "kind", "topic", "section", "place")),
            list(members_by_bundle(course).items()),
            [(topic, topic.name, topic.position) for topic in course.topics.all()],
        )


class Lessons:
    """A course's topics, each in the order of its book. Without a book, bundles come first."""

    def __init__(self, course: Course, layout: Layout | None = None) -> None:
        self.course = course
        self.guard = Guard(course)
        self.layout = layout or Layout.of(course)
        self.examples = {pk for pk, kind, *_ in self.layout.activities if kind == Kind.EXAMPLE}
        self.units = list(self._units())
        self.unit_of = {pk: unit for unit in self.units for pk in unit.members}
        self.all = list(_divided(self.units))
        self.lesson_of = {pk: lesson for lesson in self.all for pk in lesson.pks}

    def _units(self) -> Iterator[Unit]:
        whereabouts = {
            pk: (topic_pk, section, place)
            for pk, _, topic_pk, section, place in self.layout.activities
        }
        groups: list[tuple[int | None, list[int]]] = [*self.layout.bundles]
        bundled = {pk for _, pks in groups for pk in pks}
        groups += [(None, [pk]) for pk in whereabouts if pk not in bundled]

        topics = {topic.pk: topic for topic, *_ in self.layout.topics}
        by_topic = defaultdict(list)
        for bundle, pks in groups:
            if present := [pk for pk in pks if pk in whereabouts]:
                topic_pk, section, place = whereabouts[present[0]]
                members = tuple(sorted(present, key=lambda pk: pk not in self.examples))
                unit = Unit(bundle, members, topics.get(topic_pk or 0), section)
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


def _lessons(course: Course, previous: Lessons | None) -> Lessons:
    layout = Layout.of(course)
    if not previous or previous.layout != layout:
        return Lessons(course, layout)
    lessons = copy(previous)
    lessons.course = course
    lessons.guard = Guard(course)
    return lessons


lessons_of = PerCourse(_lessons, lambda lessons: len(lessons.unit_of))
