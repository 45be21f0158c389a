"""The examples among which a challenge's help is chosen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kcportal.bundles.lessons import lessons_of
from kcportal.courses.models import Activity, Kind
from kcportal.preparing.queue import Task
from kcportal.publishing.help import Screen
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import Comparison, compare_all, compare_each
from kcportal.recommendations.ranking import Match, found_by, later_than

OFFERED = 5
LAST_BATCH = 9


class Candidate(NamedTuple):
    comparison: Comparison
    obstacle: str = ""  # why it cannot be chosen
    is_chosen: bool = False
    suggested_by: Sequence[str] = ()


def candidates_for(
    challenge: Activity, task: Task, words: str = "", batch: int = 0
) -> list[Candidate]:
    """The best that students could get, or else those with the words. Batch 1 is the next five."""
    catalogue = catalogue_of(challenge.course)
    screen = Screen(lessons_of(challenge.course), challenge)
    top = OFFERED * (batch + 1)
    if words:
        matches = found_by(catalogue, challenge, words, Kind.EXAMPLE, top)
    else:
        matches = _best(catalogue, challenge, task, screen, top)
    return as_candidates(compare_all(catalogue, challenge, matches[top - OFFERED :]), task, screen)


def _best(
    catalogue: Catalogue, challenge: Activity, task: Task, screen: Screen, top: int
) -> list[Match]:
    """What was chosen leads, and then what TAs suggest. Later topics only fill an empty list."""
    taught = ~later_than(catalogue, challenge)
    ranked = screen.best(catalogue, taught, top) or screen.best(catalogue, ~taught, top)
    by_example = {match.entry.pk: match for match in ranked}
    leading = {}
    for choice in filter(None, [task.choice, *task.suggestions]):
        row = catalogue.row_of.get(choice.example_id or 0)
        if row is not None:
            entry = catalogue.entries[row]
            leading[entry.pk] = by_example.get(entry.pk, Match(entry, 0))
    others = (match for match in ranked if match.entry.pk not in leading)
    return [*leading.values(), *others][:top]


def as_candidates(comparisons: Sequence[Comparison], task: Task, screen: Screen) -> list[Candidate]:
    candidates = []
    for comparison in comparisons:
        example = comparison.right
        choices = filter(None, [task.choice, *task.suggestions])
        its = [choice for choice in choices if choice.example_id == example.pk]
        if its and its[0].idea:
            comparison = _leading_with(its[0].idea, comparison)
        obstacle = screen.obstacle_to(example)
        suggested_by = [str(each.made_by or "a TA") for each in its if each.is_suggestion]
        candidates.append(Candidate(comparison, obstacle, task.choice in its, suggested_by))
    return candidates


def _leading_with(key: str, comparison: Comparison) -> Comparison:
    focused = compare_each(comparison.catalogue, comparison.left, [comparison.right], key)[0]
    return replace(focused, standing=comparison.standing)
