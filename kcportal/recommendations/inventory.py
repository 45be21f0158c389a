"""Every KC that a course shows, with where it shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kcportal.courses.models import Activity, Topic
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.comparison import skill_rail
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import SkillEdit
from recommender.explanation import Rail
from recommender.vectors import Floats, Indices

_SNIPPET_LINES = 6


@dataclass(frozen=True)
class CourseKc:
    catalogue: Catalogue
    key: str

    @property
    def name(self) -> str:
        return self.catalogue.skills.name(self.key)

    @property
    def origin(self) -> str:
        return self.catalogue.skills.origin(self.key)

    @property
    def edit(self) -> SkillEdit:
        return self.catalogue.skills.edit(self.key)

    @property
    def merged(self) -> list[str]:
        """The names of the KCs that are shown as this one."""
        book = self.catalogue.skills
        return [book.name(other) for other, head in book.merges.items() if head == self.key]

    @cached_property
    def _shares(self) -> Floats:
        syllabus = self.catalogue.syllabus
        if self.key not in syllabus.column_of:
            return np.zeros(len(syllabus.steps))
        return syllabus.shares[:, syllabus.column_of[self.key]] * syllabus.is_solved

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self._shares))

    @property
    def rows(self) -> Indices:
        """The rows of the activities that show it. Those that it makes up most of come first."""
        rows = np.flatnonzero(self._shares)
        return rows[np.argsort(-self._shares[rows], kind="stable")]

    @property
    def best_entry(self) -> Entry:
        return self.catalogue.entries[self._shares.argmax()]

    @cached_property
    def first_step(self) -> int:
        steps = self.catalogue.syllabus.steps[self._shares > 0]
        return int(steps.min(initial=len(self.catalogue.topics)))

    @property
    def first_topic(self) -> Topic | None:
        return self.catalogue.topic_at(self.first_step)


@dataclass(frozen=True)
class Snippet:
    activity: Activity
    rail: Rail

    @property
    def rails(self) -> list[tuple[str, Rail]]:
        return [("A", self.rail)]

    @property
    def lines(self) -> range:
        """The stretch that holds most of the rail. A short one also gets the lines before it."""

        def held(start: int) -> list[int]:
            return [line for line in self.rail if start <= line < start + _SNIPPET_LINES]

        start = max(self.rail, key=lambda start: sum(map(self.rail.__getitem__, held(start))))
        end = max(held(start)) + 1
        return range(min(start, end - 3), end)


def inventory(catalogue: Catalogue) -> list[CourseKc]:
    """The KCs that the course shows, in teaching order and the more common first within a topic."""
    kcs = (CourseKc(catalogue, key) for key in catalogue.syllabus.keys)
    return sorted((kc for kc in kcs if kc.count), key=lambda kc: (kc.first_step, -kc.count))


def set_aside(catalogue: Catalogue, kcs: list[CourseKc]) -> list[tuple[str, str, str]]:
    """The key and name of each edited KC that is not in the inventory, and why it is not."""
    book = catalogue.skills
    shown = {kc.key for kc in kcs}

    def why(edit: SkillEdit) -> str:
        if edit.merged_into:
            return f"Merged into “{book.name(edit.merged_into)}”"
        return "Ignored" if edit.ignored else "No activity shows it now; your edit is kept"

    return [(key, book.name(key), why(e)) for key, e in book.edits.items() if key not in shown]


def occurrences(catalogue: Catalogue, key: str, entries: Iterable[Entry]) -> list[Snippet]:
    pks = [entry.pk for entry in entries]
    found = catalogue.course.activities.in_bulk(pks)
    rails = ((found[pk], skill_rail(catalogue, found[pk], key)) for pk in pks if pk in found)
    return [Snippet(activity, rail) for activity, rail in rails if rail]


def showcases(catalogue: Catalogue, kcs: Sequence[CourseKc]) -> list[Snippet | None]:
    """For each KC, the program that it makes up most of."""
    found = catalogue.course.activities.in_bulk([kc.best_entry.pk for kc in kcs])
    chosen = ((kc.key, found.get(kc.best_entry.pk)) for kc in kcs)
    rails = ((each, each and skill_rail(catalogue, each, key)) for key, each in chosen)
    return [Snippet(activity, rail) if activity and rail else None for activity, rail in rails]
