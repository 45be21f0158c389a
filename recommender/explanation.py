"""Why two programs match: the score split exactly by group, and the lines behind each part."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.model import Encoding
from recommender.patterns.skills import Skill
from recommender.vectors import Vector, groups_of, patterns_of

Rail = dict[int, float]  # line -> attention, where 1 is the most that a line of the program gets

# A line with less attention than this only brushes a KC, and is marked only if no line has more.
_FAINTEST = 0.3
# A skill that makes up less of a program than this is incidental to it.
NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class Contribution:
    group: str
    amount: float
    fine_kcs: int
    rails: tuple[Rail, Rail]


def explain(groups: Sequence[str], left: Encoding, right: Encoding) -> list[Contribution]:
    """Largest first. The amounts add up to the dot product of the two vectors.

    A pattern's term goes to the skills in which both programs use it. Where they use it for
    different ends, it goes to `Skill.OTHER`.
    """
    a, b = left.vector, right.vector
    both = a * b.at(a.ids)
    both = Vector(both.ids[both.weights > 0], both.weights[both.weights > 0])
    patterns, owners = patterns_of(both.ids), groups_of(both.ids)
    terms = a.by_pattern.at(patterns) * b.by_pattern.at(patterns)
    amounts = np.bincount(owners, terms * both.weights / both.by_pattern.at(patterns), len(groups))
    unclaimed = a.by_pattern.ids[~np.isin(a.by_pattern.ids, patterns)]
    amounts = amounts.astype(float)
    amounts[groups.index(Skill.OTHER.name)] += a.by_pattern.at(unclaimed) @ b.by_pattern.at(
        unclaimed
    )

    shared, counts = set(both.ids.tolist()), Counter(owners.tolist())
    left_rails, right_rails = rails(left, shared), rails(right, shared)
    return [
        Contribution(
            groups[group],
            float(amounts[group]),
            counts[group],
            (left_rails.get(group, {}), right_rails.get(group, {})),
        )
        for group in np.argsort(-amounts, kind="stable").tolist()
        if amounts[group] > 0
    ]


def rails(encoding: Encoding, among: Collection[int] | None = None) -> dict[int, Rail]:
    """For each group, the lines that show it through one of the fine KCs in `among`."""
    kcs = np.array([mark.kc for mark in encoding.marks], np.uint64)
    whole: dict[int, float] = defaultdict(float)
    found: dict[int, Rail] = defaultdict(lambda: defaultdict(float))
    for mark, group in zip(encoding.marks, groups_of(kcs).tolist(), strict=True):
        for line in mark.lines:
            whole[line] += mark.attention
            if among is None or mark.kc in among:
                found[group][line] += mark.attention
    strongest = max(whole.values(), default=1)
    return {group: _selective(rail, strongest) for group, rail in found.items()}


def joined(one: Rail, other: Rail) -> Rail:
    return {line: min(1, one.get(line, 0) + other.get(line, 0)) for line in sorted({*one, *other})}


def _selective(rail: Rail, strongest: float) -> Rail:
    floor = min(max(rail.values()), _FAINTEST * strongest)
    return {line: value / strongest for line, value in sorted(rail.items()) if value >= floor}
