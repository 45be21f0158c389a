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
from kcportal.recommendations.ranking import best_rows
from kcportal.recommendations.standings import Standing, rows_with, standings_of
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
    guard = Guard(course)
    shown = {each.pk: each for each in guard.for_students(members, wanted)}
    examples = [each for each in wanted if each.pk in shown and each.kind == Kind.EXAMPLE]
    challenges = [each for each in wanted if each.pk in shown and each.kind != Kind.EXAMPLE]
    with suppress(NoModel):
        catalogue = catalogue_of(course)
        legend = legend_of(catalogue, examples + challenges)
        allowed = np.isin(catalogue.pks, list(published)) & catalogue.is_example
        secrets = Secrets(members)
        tasks = [
            Task(shown[each.pk], _hints(catalogue, each, allowed.copy(), guard, secrets))
            for each in challenges
        ]
        return Lesson([_marked(catalogue, example, legend) for example in examples], tasks)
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
    catalogue: Catalogue, challenge: Activity, allowed: Mask, guard: Guard, secrets: Secrets
) -> list[MarkedExample]:
    """The examples that prepare for it, without any that spoils it or another on its page."""
    for _ in range(_MOST_TRIES):
        give_way()
        chosen = _preparing(catalogue, challenge, allowed)
        spoilers = [
            example
            for example in chosen
            if not (_is_let_out(example, guard) and secrets.are_kept_by(without_solution(example)))
        ]
        if not spoilers:
            break
        allowed[[catalogue.row_of[example.pk] for example in spoilers]] = False
    return [
        _marked(catalogue, example, legend_of(catalogue, [example, challenge]))
        for example in chosen
        if example not in spoilers
    ]


def _is_let_out(example: Activity, guard: Guard) -> bool:
    """Whether students get an example on its own page. What is kept back there is no help here."""
    mates = example.course.activities.filter(placement__bundle__placements__activity=example)
    return any(guard.for_students(list(mates) or [example], [example]))


def _preparing(catalogue: Catalogue, challenge: Activity, allowed: Mask) -> list[Activity]:
    """The examples that people chose, and then the best others that are likely to help."""
    standings = standings_of(catalogue, challenge)
    by_people = [*rows_with(standings, Standing.PINNED), *rows_with(standings, Standing.GOOD)]
    chosen = [row for row in by_people if allowed[row]]
    suggested = [row for row in rows_with(standings, Standing.SUGGESTED) if allowed[row]]
    others = allowed & (catalogue.languages == challenge.language)
    others[list(standings)] = False
    rows, scores = best_rows(catalogue, challenge, others, _MOST_HINTS, also=suggested)
    likely = [
        row for row in suggested + rows if catalogue.thresholds.strength_of(scores[row]) != "weak"
    ]
    pks = catalogue.pks[[*chosen, *likely][:_MOST_HINTS]].tolist()
    examples = catalogue.course.activities.in_bulk(pks)
    return [examples[pk] for pk in pks if pk in examples]
