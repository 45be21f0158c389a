"""A step watches the facts that it is about to change, so one undo serves every kind of step.

A change stores each fact under its kind's name and its subject, as in `"topic 12"`. These keys and
their values are stored data: altering one needs a migration. An app declares its kinds of fact in
a `facts` module, which is imported at start-up.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from django.db import models, transaction

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.history.models import Change

Values = Mapping[str, Any]  # by subject. An absent subject stands for nothing, as does None.

FACTS: dict[str, Fact] = {}


class Fact(ABC):
    """One kind of thing that a step can change."""

    name: ClassVar[str]
    is_about_activities: ClassVar[bool] = True  # its subjects are their numbers

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            FACTS[cls.name] = cls()

    @abstractmethod
    def read(self, course: Course, subjects: Collection[str]) -> Values: ...

    @abstractmethod
    def write(self, step: Step, values: Values) -> None: ...

    def warning(self, before: Values, after: Values) -> str:
        """A sentence for the author of a step that made this change, if they need one."""
        return ""


class Step:
    def __init__(self, course: Course, author: User | None) -> None:
        self.course = course
        self.author = author
        self.change = Change(course=course, author=author)
        self.at_end: list[Callable[[], object]] = []  # tidying that has to wait for all else
        self._before: dict[str, Any] = {}

    def watch(self, name: str, subjects: Iterable[object]) -> None:
        """Note the values of these subjects. Call this before changing them."""
        keys = {f"{name} {subject}" for subject in subjects}
        self._before |= current_values(self.course, keys - self._before.keys())

    def created(self, name: str, subjects: Iterable[object], before: object = None) -> None:
        """Note subjects that got their numbers in this step, and so could not be watched."""
        self._before |= {f"{name} {subject}": before for subject in subjects}

    def save(self) -> None:
        """Store the change. A step that changed nothing leaves no trace."""
        after = current_values(self.course, self._before)
        if touched := sorted(key for key in after if after[key] != self._before[key]):
            self.change.before = {key: self._before[key] for key in touched}
            self.change.after = {key: after[key] for key in touched}
            before = dict(by_fact(self.change.before))
            warnings = (fact.warning(before[fact], now) for fact, now in by_fact(self.change.after))
            self.change.warning = " ".join(filter(None, warnings))
            self.change.save()


@contextmanager
def recording(course: Course, author: User | None) -> Iterator[Step]:
    """Record a step of curation.

    All or nothing, and one at a time. The caller sets the change's summary on the way.
    """
    with transaction.atomic():
        course.lock()
        step = Step(course, author)
        yield step
        for tidy in step.at_end:
            tidy()
        step.save()


def current_values(course: Course, keys: Iterable[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for fact, subjects in by_fact(dict.fromkeys(keys)):
        found = fact.read(course, subjects)
        values |= {f"{fact.name} {subject}": found.get(subject) for subject in subjects}
    return values


def by_fact(keyed: Mapping[str, Any]) -> Iterator[tuple[Fact, Values]]:
    """The values by fact. A fact is declared, and so comes, after those that it depends on."""
    grouped: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in keyed.items():
        name, subject = key.split(maxsplit=1)
        grouped[name][subject] = value
    return ((fact, grouped[name]) for name, fact in FACTS.items() if name in grouped)


def pairs_among(rows: models.Manager[Any], subjects: Collection[str]) -> dict[str, Any]:
    """The rows about pairs of activities, by their subjects: two numbers, the lower first."""
    firsts = {subject.split()[0] for subject in subjects}
    found = {f"{row.first_id} {row.second_id}": row for row in rows.filter(first__in=firsts)}
    return {subject: found[subject] for subject in subjects if subject in found}
