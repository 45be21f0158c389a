"""The ranked list for an activity."""

from typing import NamedTuple

import numpy as np

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import Ruling
from recommender.ranking import best
from recommender.vectors import Floats, Mask

KIND_FILTERS = ("other", "any", "example", "challenge")
LANGUAGE_FILTERS = ("same", "any")
_WORTH_WITHOUT_LIKENESS = 0.1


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


def ranked_rows(
    catalogue: Catalogue, activity: Activity | Entry, scores: Floats, filters: Filters, top: int
) -> list[int]:
    """Pinned activities lead, whatever their score, and blocked ones are left out."""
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
    """Without a topic, an activity has no place in the teaching order."""
    if other.topic_id not in catalogue.topics or here.topic_id not in catalogue.topics:
        return False
    return catalogue.steps[other.topic_id] > catalogue.steps[here.topic_id]


def later_than(catalogue: Catalogue, here: Activity | Entry) -> Mask:
    """`comes_later` for every entry."""
    steps, no_topic = catalogue.syllabus.steps, catalogue.steps[None]
    return (catalogue.steps.get(here.topic_id, no_topic) < steps) & (steps < no_topic)


def _best_without_copies(
    catalogue: Catalogue, scores: Floats, allowed: Mask, top: int
) -> list[int]:
    """Copies of one program take one place in a list."""
    wanted = top
    while True:
        rows = best(scores, allowed, wanted)
        firsts: dict[object, int] = {}
        for row in rows:
            entry = catalogue.entries[row]
            firsts.setdefault((entry.kind, entry.fingerprint or entry.pk), row)
        if len(firsts) >= top or len(rows) < wanted:
            return list(firsts.values())[:top]
        wanted *= 4


def match_snippet(
    catalogue: Catalogue, snippet: Activity, any_language: bool, top: int
) -> list[Match]:
    """A course with nothing in the snippet's language offers what it has in another."""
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
