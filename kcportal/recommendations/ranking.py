"""The ranked list for an activity."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from kcportal.common.text import folded
from kcportal.courses.forms import search
from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.scoring import scores_for
from kcportal.recommendations.standings import LIFTED, Standing, Standings, rows_with, standings_of
from recommender.candidates import MOST_ALIKE
from recommender.ranking import best
from recommender.vectors import Floats, Mask

KIND_FILTERS = ("other", "any", "example", "challenge")
LANGUAGE_FILTERS = ("same", "any")
_WORTH_WITHOUT_LIKENESS = 0.1


class Match(NamedTuple):
    entry: Entry
    score: float
    standing: Standing | None = None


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
    standings: dict[int, Standing] | None = None,
    among: Mask | None = None,
) -> list[Match]:
    """An activity's list. With empty `standings`, it is the model's alone."""
    if standings is None:
        standings = standings_of(catalogue, activity)
    if among is None:
        among = np.ones(len(catalogue.entries), bool)
    rows, scores = _ranked(catalogue, activity, standings, filters, top, among)
    return [Match(catalogue.entries[row], float(scores[row]), standings.get(row)) for row in rows]


def recommend_for_all(
    catalogue: Catalogue, filters: Filters, top: int
) -> Iterator[tuple[Entry, list[Match]]]:
    """Each activity's list as its page shows it, in teaching order."""
    everyones = Standings(catalogue)
    catalogue = catalogue.keeping_cues()
    for pk in catalogue.course.activities.in_teaching_order().values_list("pk", flat=True):
        if (row := catalogue.row_of.get(pk)) is not None:
            entry = catalogue.entries[row]
            yield entry, recommend(catalogue, entry, filters, top, everyones.of(entry))


def _ranked(
    catalogue: Catalogue,
    activity: Activity | Entry,
    standings: dict[int, Standing],
    filters: Filters,
    top: int,
    among: Mask,
) -> tuple[list[int], Floats]:
    """The rows of an activity's list, and the scores by row.

    Whatever their scores, pinned activities lead, and then come those that were chosen or judged
    good. Those that were judged wrong come last, and blocked ones are left out.
    """
    may_be_lifted = among.copy()
    if filters.up_to_here:
        may_be_lifted &= ~later_than(catalogue, activity)
    if filters.kind not in ("other", "any"):
        may_be_lifted &= catalogue.of_kind(filters.kind)
    allowed = may_be_lifted.copy()
    if activity.pk in catalogue.row_of:
        allowed[catalogue.row_of[activity.pk]] = False
    if filters.language == "same":
        allowed &= catalogue.languages == activity.language
    if filters.kind == "other" and (others := allowed & ~catalogue.of_kind(activity.kind)).any():
        allowed = others
    may_be_lowered = allowed.copy()
    allowed[list(standings)] = False
    for row in rows_with(standings, *LIFTED):
        allowed[catalogue.copies_of(row)] = False
    unjudged, scores = best_rows(catalogue, activity, allowed, top, also=standings)

    def by_score(standing: Standing, among: Mask) -> list[int]:
        rows = (row for row in rows_with(standings, standing) if among[row])
        return sorted(rows, key=lambda row: -scores[row])

    lifted = [row for standing in LIFTED for row in by_score(standing, may_be_lifted)]
    lowered = {catalogue.identities[row]: row for row in by_score(Standing.WRONG, may_be_lowered)}
    return [*lifted, *unjudged, *lowered.values()][:top], scores


def best_rows(
    catalogue: Catalogue,
    activity: Activity | Entry,
    allowed: Mask,
    top: int,
    also: Collection[int] = (),
) -> tuple[list[int], Floats]:
    """The best of the allowed rows, and the scores by row, which `also` have too."""
    count = max(top, MOST_ALIKE)
    while True:
        scores = scores_for(catalogue, activity, allowed, count, also)
        rows = _one_of_each(catalogue, scores, allowed, top)
        # Copies and drafts may have filled the candidates.
        if len(rows) == top or np.count_nonzero(scores * allowed) < count:
            return rows, scores
        count *= 4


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


def _one_of_each(catalogue: Catalogue, scores: Floats, allowed: Mask, top: int) -> list[int]:
    """The best allowed rows. Copies of a program, and drafts of a listing, take one place."""
    rows = np.flatnonzero(allowed & (scores > 0))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    for kin in (catalogue.identities, catalogue.series):
        _, firsts = np.unique(kin[rows], return_index=True)
        rows = rows[np.sort(firsts)]
    leading: list[int] = rows[:top].tolist()
    return leading


def found_by(
    catalogue: Catalogue, activity: Activity, words: str, kind: str, top: int
) -> list[Match]:
    """The activities that have these words or a KC of that name.

    Those of this one's topic come first, and then those that are most like it.
    """
    found = search(catalogue.course.activities.all(), words).exclude(pk=activity.pk)
    allowed = np.isin(catalogue.pks, list(found.values_list("pk", flat=True)))
    syllabus = catalogue.syllabus
    for key, column in syllabus.column_of.items():
        if catalogue.kcs.is_named(key) and folded(words) in folded(catalogue.kcs.name(key)):
            allowed |= syllabus.has[:, column] & (catalogue.pks != activity.pk)
    if kind != "any":
        allowed &= catalogue.of_kind(kind)
    scores = catalogue.likeness_to(catalogue.vector_of(activity))
    is_at_home = syllabus.steps == catalogue.steps.get(activity.topic_id)
    rows = best(1 + scores + is_at_home, allowed, top)  # also those that share nothing with it
    return [Match(catalogue.entries[row], float(scores[row])) for row in rows]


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

    Those in its language come first. Without a key, the score alone decides.
    """
    syllabus = catalogue.syllabus
    if key and key not in syllabus.column_of:
        return []
    if key:
        allowed = allowed & syllabus.has[:, syllabus.column_of[key]]
    is_alike = catalogue.languages == program.language
    matches = []
    for among in (allowed & is_alike, allowed & ~is_alike):
        worth = scores_for(catalogue, program, among)
        if key:
            shares = syllabus.shares[:, syllabus.column_of[key]]
            worth = np.sqrt(shares) * (_WORTH_WITHOUT_LIKENESS + worth)
        rows = _one_of_each(catalogue, worth, among, top)
        matches += [Match(catalogue.entries[row], float(worth[row])) for row in rows]
    return matches[:top]
