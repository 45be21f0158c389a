"""The ranked list for an activity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import Ruling
from kcportal.recommendations.neighbours import graph_of
from recommender.ranking import NEIGHBOURS, best
from recommender.vectors import Floats, Mask

KIND_FILTERS = ("other", "any", "example", "challenge")
LANGUAGE_FILTERS = ("same", "any")
_WORTH_WITHOUT_LIKENESS = 0.1
_APPROXIMATE_FROM = 2_000  # activities


class Match(NamedTuple):
    entry: Entry
    score: float


class Filters(NamedTuple):
    kind: str = "other"  # the other kind, or any kind where the course has no other
    language: str = "same"
    up_to_here: bool = False  # without what comes later in the course


DEFAULT_FILTERS = Filters()


def recommend(
    catalogue: Catalogue,
    activity: Activity | Entry,
    filters: Filters = DEFAULT_FILTERS,
    top: int = 10,
) -> list[Match]:
    scores = catalogue.scores(catalogue.vector_of(activity))
    rows = ranked_rows(catalogue, activity, scores, filters, top)
    return [Match(catalogue.entries[row], float(scores[row])) for row in rows]


def recommend_for_all(
    catalogue: Catalogue, filters: Filters, top: int
) -> Iterator[tuple[Entry, list[Match]]]:
    """Each activity's list, in teaching order.

    A large course answers from its graph where that suffices.
    """
    is_large = len(catalogue.entries) >= _APPROXIMATE_FROM and filters.language == "same"
    for pk in catalogue.course.activities.in_teaching_order().values_list("pk", flat=True):
        if (row := catalogue.row_of.get(pk)) is not None:
            entry = catalogue.entries[row]
            matches = _among_neighbours(catalogue, row, filters, top) if is_large else []
            yield entry, matches or recommend(catalogue, entry, filters, top)


def _among_neighbours(catalogue: Catalogue, row: int, filters: Filters, top: int) -> list[Match]:
    """The list from an activity's nearest, if they fill it and no pin or block bears on it."""
    graph = graph_of(catalogue)
    entry = catalogue.entries[row]
    if entry.pk in catalogue.decisions:
        return []
    stretch = slice(*graph.indptr[row : row + 2])
    rows, scores = graph.indices[stretch], graph.data[stretch]
    distinct: dict[object, Match] = {}
    for at in np.lexsort((rows, -scores))[:NEIGHBOURS].tolist():
        other = catalogue.entries[rows[at]]
        is_other = filters.kind == "other" and other.kind != entry.kind
        is_wanted = is_other or filters.kind in ("any", other.kind)
        if is_wanted and not (filters.up_to_here and comes_later(catalogue, other, entry)):
            distinct.setdefault(_identity(other), Match(other, float(scores[at])))
        if len(distinct) == top:
            return list(distinct.values())
    return []


def _identity(entry: Entry) -> object:
    """A key that is the same for copies of one program."""
    return entry.kind, entry.fingerprint or entry.pk


def ranked_rows(
    catalogue: Catalogue, activity: Activity | Entry, scores: Floats, filters: Filters, top: int
) -> list[int]:
    """The rows of an activity's list.

    Pinned activities lead, whatever their score, and blocked ones are left out.
    """
    may_be_pinned = np.ones(len(catalogue.entries), bool)
    if filters.up_to_here:
        may_be_pinned &= ~later_than(catalogue, activity)
    if filters.kind not in ("other", "any"):
        may_be_pinned &= catalogue.of_kind(filters.kind)
    allowed = may_be_pinned.copy()
    if activity.pk in catalogue.row_of:
        allowed[catalogue.row_of[activity.pk]] = False
    if filters.language == "same":
        allowed &= catalogue.languages == activity.language
    if filters.kind == "other" and (others := allowed & ~catalogue.of_kind(activity.kind)).any():
        allowed = others
    pins = decided_rows(catalogue, activity, Ruling.PIN)
    allowed[pins + decided_rows(catalogue, activity, Ruling.BLOCK)] = False
    rows = sorted((row for row in pins if may_be_pinned[row]), key=lambda row: -scores[row])
    rows += _best_without_copies(catalogue, scores, allowed, top)
    return rows[:top]


def decided_rows(catalogue: Catalogue, activity: Activity | Entry, ruling: Ruling) -> list[int]:
    return [
        catalogue.row_of[other]
        for other, decision in catalogue.decisions.get(activity.pk, {}).items()
        if decision.ruling == ruling and other in catalogue.row_of
    ]


def comes_later(catalogue: Catalogue, other: Activity | Entry, here: Activity | Entry) -> bool:
    """Whether `other` is in a later topic than `here`.

    Without a topic, an activity has no place in the teaching order.
    """
    if other.topic_id not in catalogue.topics or here.topic_id not in catalogue.topics:
        return False
    return catalogue.steps[other.topic_id] > catalogue.steps[here.topic_id]


def later_than(catalogue: Catalogue, here: Activity | Entry) -> Mask:
    """`comes_later` for every entry."""
    steps = catalogue.syllabus.steps
    no_topic = catalogue.steps[None]
    return (catalogue.steps.get(here.topic_id, no_topic) < steps) & (steps < no_topic)


def _best_without_copies(
    catalogue: Catalogue, scores: Floats, allowed: Mask, top: int
) -> list[int]:
    """The best allowed rows, in which copies of one program take one place."""
    wanted = top
    while True:
        rows = best(scores, allowed, wanted)
        firsts: dict[object, int] = {}
        for row in rows:
            firsts.setdefault(_identity(catalogue.entries[row]), row)
        if len(firsts) >= top or len(rows) < wanted:
            return list(firsts.values())[:top]
        wanted *= 4


def match_snippet(
    catalogue: Catalogue, snippet: Activity, any_language: bool, top: int
) -> list[Match]:
    """The best matches for pasted code.

    A course with nothing in the snippet's language offers what it has in another.
    """
    within = not any_language and snippet.language in catalogue.languages
    return recommend(catalogue, snippet, Filters("any", "same" if within else "any"), top)


def best_showing(
    catalogue: Catalogue, program: Activity, key: str, allowed: Mask, top: int
) -> list[Match]:
    """The activities in which a KC weighs most and that are most like a program.

    Those in its language come first. Without a key, likeness alone decides.
    """
    syllabus = catalogue.syllabus
    worth = catalogue.scores(catalogue.vector_of(program))
    if key in syllabus.column_of:
        shares = syllabus.shares[:, syllabus.column_of[key]] * syllabus.is_solved
        worth = np.sqrt(shares) * (_WORTH_WITHOUT_LIKENESS + worth)
    elif key:
        return []
    is_alike = catalogue.languages == program.language
    rows = _best_without_copies(catalogue, worth, allowed & is_alike, top)
    rows += _best_without_copies(catalogue, worth, allowed & ~is_alike, top)
    return [Match(catalogue.entries[row], float(worth[row])) for row in rows[:top]]
