"""A bundle or a single activity as students get it. No `Activity` gets past this module."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from kcportal.courses.for_students import StudentActivity, without_solution
from kcportal.courses.models import Activity, Course, Kind
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import LETTERS, legend_of, skill_rails
from kcportal.recommendations.models import Ruling
from kcportal.recommendations.preparation import preparation
from kcportal.recommendations.ranking import Filters, decided_rows, ranked_rows
from kcportal.recommendations.versions import NoModel
from recommender.explanation import Rail
from recommender.vectors import Mask

_MOST_HINTS = 3


@dataclass(frozen=True)
class MarkedExample:
    example: StudentActivity
    legend: list[tuple[str, str]]  # a letter, and the name of its KC
    rails: list[tuple[str, Rail]]


@dataclass(frozen=True)
class Task:
    challenge: StudentActivity
    hints: list[MarkedExample]


@dataclass(frozen=True)
class Lesson:
    examples: list[MarkedExample]
    tasks: list[Task]


def lesson_of(course: Course, pks: Sequence[int], published: Collection[int]) -> Lesson:
    """Without a model it has no rails and no hints."""
    found = course.activities.in_bulk(pks)
    members = [found[pk] for pk in pks if pk in found]
    examples = [each for each in members if each.kind == Kind.EXAMPLE]
    challenges = [each for each in members if each.kind != Kind.EXAMPLE]
    with suppress(NoModel):
        catalogue = catalogue_of(course)
        legend = legend_of(catalogue, examples + challenges)
        is_published = np.isin(catalogue.pks, list(published))
        return Lesson(
            [_marked(catalogue, example, legend) for example in examples],
            [Task(without_solution(c), _hints(catalogue, c, is_published)) for c in challenges],
        )
    return Lesson(
        [MarkedExample(without_solution(example), [], []) for example in examples],
        [Task(without_solution(challenge), []) for challenge in challenges],
    )


def _marked(catalogue: Catalogue, example: Activity, kcs: Mapping[str, str]) -> MarkedExample:
    marked = MarkedExample(without_solution(example), [], [])
    rails = zip(kcs.values(), skill_rails(catalogue, example, kcs), strict=True)
    shown = ((name, rail) for name, rail in rails if rail)
    for letter, (name, rail) in zip(LETTERS, shown, strict=False):
        marked.legend.append((letter, name))
        marked.rails.append((letter, rail))
    return marked


def _hints(catalogue: Catalogue, challenge: Activity, is_published: Mask) -> list[MarkedExample]:
    """Its pinned examples, then those that cover its KCs, or else its best match unless weak."""
    # An example that is the very program would be its solution.
    is_twin = [entry.fingerprint == challenge.fingerprint for entry in catalogue.entries]
    allowed = is_published & catalogue.is_example & ~np.array(is_twin, bool)
    pinned = decided_rows(catalogue, challenge, Ruling.PIN)
    covering = {
        reading.example.pk: dict(reading.kcs)
        for reading in preparation(catalogue, challenge, allowed).readings
    }
    pks = [*(catalogue.entries[row].pk for row in pinned if allowed[row]), *covering]
    if not pks:
        scores = catalogue.scores(catalogue.vector_of(challenge)) * allowed
        rows = ranked_rows(catalogue, challenge, scores, Filters(Kind.EXAMPLE), len(pinned) + 1)
        weak = catalogue.thresholds.weak_below
        pks = [catalogue.entries[row].pk for row in rows if scores[row] >= weak][:1]
    examples = catalogue.course.activities.in_bulk(pks)
    hints = []
    for pk in [pk for pk in dict.fromkeys(pks) if pk in examples][:_MOST_HINTS]:
        kcs = covering.get(pk) or legend_of(catalogue, [examples[pk], challenge])
        hints.append(_marked(catalogue, examples[pk], kcs))
    return hints
