"""Moving parts of an encoding from one KC to another. That changes the split, and never a score."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from recommender.model import Encoding, Mark
from recommender.patterns.skills import GROUPS, Evidence, Skill
from recommender.plans import Plan
from recommender.vectors import Vector, group_of, groups_of, pattern_of, patterns_of, regrouped

_CLAIMED_SHARE = 0.7  # the rest stays, since the code still shows what it showed
_FAINTEST_LINE = 0.2
_OTHER = GROUPS.index(Skill.OTHER.name)
_EVIDENCE = [GROUPS.index(kind.name) for kind in Evidence]


def lines_of(plan: Plan, encoding: Encoding) -> set[int]:
    """The lines on which most of a plan's patterns stand."""
    weights = dict(zip(plan.patterns, plan.weights, strict=True))
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for mark in encoding.marks:
        if weight := weights.get(pattern := pattern_of(mark.kc)):
            found[mark.node.span.first_line][pattern] = weight
    held = {line: sum(each.values()) for line, each in found.items()}
    return {line for line in held if held[line] >= _FAINTEST_LINE * max(held.values())}


def patterns_on(encoding: Encoding, lines: Collection[int]) -> Vector:
    ids = [mark.kc for mark in encoding.marks if mark.node.span.first_line in lines]
    patterns = np.unique(patterns_of(np.array(ids, np.uint64)))
    return Vector(patterns, encoding.vector.by_pattern.at(patterns))


def claimed(encoding: Encoding, group: int, lines: Collection[int]) -> Encoding:
    """The encoding in which what stands on these lines goes mostly to this KC."""
    marks = []
    for mark in encoding.marks:
        if mark.node.span.first_line in lines:
            moved = mark.attention * _CLAIMED_SHARE
            marks.append(mark._replace(kc=regrouped(mark.kc, group), attention=moved))
            mark = mark._replace(attention=mark.attention - moved)
        marks.append(mark)
    return _with_marks(encoding, marks)


def disowned(encoding: Encoding, group: int) -> Encoding:
    marks = [
        mark._replace(kc=regrouped(mark.kc, _OTHER)) if group_of(mark.kc) == group else mark
        for mark in encoding.marks
    ]
    return _with_marks(encoding, marks)


def _with_marks(encoding: Encoding, marks: list[Mark]) -> Encoding:
    """The encoding with new marks.

    Each pattern keeps its weight, and is divided among KCs as its marks are.
    """
    ids = np.array([mark.kc for mark in marks], np.uint64)
    parts = Vector.summed(ids, np.array([mark.attention for mark in marks]))
    patterns = patterns_of(parts.ids)
    whole = encoding.vector
    logic = parts * (whole.by_pattern.at(patterns) / parts.by_pattern.at(patterns))
    return encoding._replace(vector=(logic + whole.only(_EVIDENCE)).without_zeros(), marks=marks)


def ignoring(vector: Vector, groups: Collection[int], patterns: Collection[int] = ()) -> Vector:
    """The vector without some KCs. The others take over their weight."""
    own = groups_of(vector.ids)
    is_logic = ~np.isin(own, _EVIDENCE)
    is_ignored = np.isin(own, list(groups))
    is_ignored |= np.isin(patterns_of(vector.ids), np.array(list(patterns), np.uint64))
    kept = (vector * (is_logic & ~is_ignored)).without_zeros()
    return kept.scaled_to((vector * is_logic).length) + vector.only(_EVIDENCE)
