"""A bundle or a single activity as students get it. No `Activity` gets past this module."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from kcportal.common.precedence import give_way
from kcportal.courses.for_students import StudentActivity, without_solution
from kcportal.courses.guard import Guard, Secrets
from kcportal.courses.models import Activity, Course, Kind
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import LETTERS, kc_rails, legend_of
from kcportal.recommendations.preparation import preparation
from kcportal.recommendations.ranking import Filters, ranked_rows
from kcportal.recommendations.standings import LIFTED, rows_with, standings_of
from kcportal.recommendations.versions import NoModel
from recommender.explanation import Rail
from recommender.vectors import Mask

_MOST_HINTS = 3
_MOST_TRIES = 6


@dataclass(frozen=True)
class MarkedExample:
    example: StudentActivity
    legend: list[tuple[str, str]]  # a letter, and the name of its KC
    rails: list[tuple[str, Rail]]

    @property
    def heart(self) -> range | None:
        """The lines from the first marked one to the last."""
        lines = [line for _, rail in self.rails for line in rail]
        return range(min(lines), max(lines) + 1) if lines else None


@dataclass(frozen=True)
class Task:
    challenge: StudentActivity
    hints: list[MarkedExample]


@dataclass(frozen=True)
class Lesson:
    examples: list[MarkedExample]
    tasks: list[Task]

    @property
    def example_pks(self) -> list[int]:
        return [marked.example.pk for marked in self.examples]


def lesson_of(
    course: Course,
    members: Sequence[Activity],
    wanted: Sequence[Activity],
    published: Collection[int],
) -> Lesson:
    """The lesson of the `wanted` members of a bundle. Without a model it has no rails or hints."""
    shown = {each.pk: each for each in Guard(course).for_students(members, wanted)}
    examples = [each for each in wanted if each.pk in shown and each.kind == Kind.EXAMPLE]
    challenges = [each for each in wanted if each.pk in shown and each.kind != Kind.EXAMPLE]
    with suppress(NoModel):
        catalogue = catalogue_of(course)
        legend = legend_of(catalogue, examples + challenges)
        allowed = np.isin(catalogue.pks, list(published)) & catalogue.is_example
        secrets = Secrets(members)
        return Lesson(
            [_marked(catalogue, example, legend) for example in examples],
            [Task(shown[c.pk], _hints(catalogue, c, allowed.copy(), secrets)) for c in challenges],
        )
    return Lesson(
        [MarkedExample(shown[example.pk], [], []) for example in examples],
        [Task(shown[challenge.pk], []) for challenge in challenges],
    )


def _marked(catalogue: Catalogue, example: Activity, kcs: Mapping[str, str]) -> MarkedExample:
    give_way()
    marked = MarkedExample(without_solution(example), [], [])
    rails = zip(kcs.values(), kc_rails(catalogue, example, kcs), strict=True)
    shown = ((name, rail) for name, rail in rails if rail)
    for letter, (name, rail) in zip(LETTERS, shown, strict=False):
        marked.legend.append((letter, name))
        marked.rails.append((letter, rail))
    return marked


def _hints(
    catalogue: Catalogue, challenge: Activity, allowed: Mask, secrets: Secrets
) -> list[MarkedExample]:
    """The examples that prepare for it, without any that spoils it or another on its page."""
    for _ in range(_MOST_TRIES):
        give_way()
        chosen = _preparing(catalogue, challenge, allowed)
        spoilers = [
            example
            for example in chosen
            if example.hold or not secrets.are_kept_by(without_solution(example))
        ]
        if not spoilers:
            break
        allowed[[catalogue.row_of[example.pk] for example in spoilers]] = False
    return [
        _marked(catalogue, example, kcs or legend_of(catalogue, [example, challenge]))
        for example, kcs in chosen.items()
        if example not in spoilers
    ]


def _preparing(
    catalogue: Catalogue, challenge: Activity, allowed: Mask
) -> dict[Activity, dict[str, str]]:
    """The examples that people chose, then those that cover its KCs, or else its best match."""
    standings = standings_of(catalogue, challenge)
    chosen = [row for each in LIFTED for row in rows_with(standings, each) if allowed[row]]
    covering = {
        reading.example.pk: dict(reading.kcs)
        for reading in preparation(catalogue, challenge, allowed).readings
    }
    pks = list(dict.fromkeys([*catalogue.pks[chosen].tolist(), *covering]))
    if not pks:
        scores = catalogue.scores(catalogue.vector_of(challenge)) * allowed
        scores[list(standings)] = 0
        rows = ranked_rows(catalogue, challenge, scores, {}, Filters(Kind.EXAMPLE), top=1)
        weak = catalogue.thresholds.weak_below
        pks = [catalogue.entries[row].pk for row in rows if scores[row] >= weak]
    examples = catalogue.course.activities.in_bulk(pks)
    return {examples[pk]: covering.get(pk, {}) for pk in pks[:_MOST_HINTS] if pk in examples}
