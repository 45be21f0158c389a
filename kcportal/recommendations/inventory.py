"""Every KC that a course shows, with where it shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kcportal.common.errors import Refused
from kcportal.courses.models import Activity, Topic
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.comparison import kc_rail
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import KcEdit
from kcportal.recommendations.shares import matching
from kcportal.recommendations.tagger import rule_of
from recommender.explanation import Rail, rail_on
from recommender.kcs.outline import Outline
from recommender.kcs.tagging import all_lines, lines_shown_by
from recommender.kcs.vocabulary import ancestors_of, kc_of
from recommender.vectors import Floats, Indices

_SNIPPET_LINES = 6
_MATCHES_TRIED = 12


@dataclass(frozen=True)
class CourseKc:
    catalogue: Catalogue
    key: str

    @property
    def name(self) -> str:
        return self.catalogue.kcs.name(self.key)

    @property
    def origin(self) -> str:
        return self.catalogue.kcs.origin(self.key)

    @property
    def description(self) -> str:
        return self.catalogue.kcs.description(self.key)

    def answers_to(self, query: str) -> bool:
        """Whether a search finds it: by what is said of it, or as an exercise would ask for it."""
        query = query.casefold()
        text = f"{self.name} {self.description} {self.key}".casefold()
        return all(word in text for word in query.split()) or kc_of(self.key).is_asked_for_in(query)

    @property
    def parent(self) -> str:
        return kc_of(self.key).parent

    @property
    def area(self) -> str:
        return kc_of(self.key).area

    @property
    def rules(self) -> list[str]:
        if self.key in self.catalogue.kcs.discovered:
            return [self.catalogue.kcs.discovered[self.key]]
        own = self.catalogue.tagger.own_rules.get(self.key)
        return [rule.text for rule in own] if own else kc_of(self.key).rule

    @property
    def edit(self) -> KcEdit:
        return self.catalogue.kcs.edit(self.key)

    @property
    def merged(self) -> list[str]:
        """The names of the KCs that are shown as this one."""
        book = self.catalogue.kcs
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
        """The example that it makes up most of, or else such a challenge."""
        return self.catalogue.entries[(self._shares * (1 + 9 * self.catalogue.is_example)).argmax()]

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
        return range(max(1, min(start, end - 2)), end)


def inventory(catalogue: Catalogue) -> list[CourseKc]:
    """The KCs that the course shows, in teaching order and the more common first within a topic."""
    kcs = (CourseKc(catalogue, key) for key in catalogue.syllabus.keys)
    return sorted((kc for kc in kcs if kc.count), key=lambda kc: (kc.first_step, -kc.count))


def as_a_tree(kcs: Sequence[CourseKc]) -> list[tuple[CourseKc, int]]:
    """Each KC with its depth, after its parent. Siblings keep their order."""
    place = {kc.key: at for at, kc in enumerate(kcs)}

    def path(kc: CourseKc) -> list[int]:
        return [place[key] for key in (*reversed(ancestors_of(kc.key)), kc.key) if key in place]

    return [(kc, len(path(kc)) - 1) for kc in sorted(kcs, key=path)]


class Trial(NamedTuple):
    """The rule that marked lines would make, and what it finds."""

    rules: list[str]
    matches: int
    snippets: list[Snippet]


def trial_of(catalogue: Catalogue, activity: Activity, lines: Sequence[int]) -> Trial:
    if not (rule := rule_of(activity.code, activity.language, tuple(lines))):
        raise Refused("Those lines hold no code that a rule could find. Tick some that do.")
    pks = catalogue.pks[matching(catalogue, [rule], catalogue.stored_shares())].tolist()
    snippets = []
    for each in catalogue.course.activities.filter(pk__in=pks[:_MATCHES_TRIED]):
        places = lines_shown_by(rule, Outline(catalogue.tagged(each).document.tree))
        snippets += [Snippet(each, rail_on(all_lines(places), {}))] if places else []
    return Trial([rule.text], len(pks), snippets)


def set_aside(catalogue: Catalogue, kcs: list[CourseKc]) -> list[tuple[str, str, str]]:
    """The key and name of each edited KC that is not in the inventory, and why it is not."""
    book = catalogue.kcs
    shown = {kc.key for kc in kcs}

    def why(edit: KcEdit) -> str:
        if edit.merged_into:
            return f"Merged into “{book.name(edit.merged_into)}”"
        return "Ignored" if edit.ignored else "No activity shows it now; your edit is kept"

    return [(key, book.name(key), why(e)) for key, e in book.edits.items() if key not in shown]


def occurrences(catalogue: Catalogue, key: str, entries: Iterable[Entry]) -> list[Snippet]:
    pks = [entry.pk for entry in entries]
    found = catalogue.course.activities.in_bulk(pks)
    rails = ((found[pk], kc_rail(catalogue, found[pk], key)) for pk in pks if pk in found)
    return [Snippet(activity, rail) for activity, rail in rails if rail]


def showcases(catalogue: Catalogue, kcs: Sequence[CourseKc]) -> list[Snippet | None]:
    """Return, for each KC, the program that it makes up most of."""
    found = catalogue.course.activities.in_bulk([kc.best_entry.pk for kc in kcs])
    chosen = ((kc.key, found.get(kc.best_entry.pk)) for kc in kcs)
    rails = ((each, each and kc_rail(catalogue, each, key)) for key, each in chosen)
    return [Snippet(activity, rail) if activity and rail else None for activity, rail in rails]
