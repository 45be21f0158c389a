"""Why two programs match: the score split exactly by group, and the lines behind each part."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.model import Encoding
from recommender.vectors import Vector, groups_of

Rail = dict[int, float]  # line -> attention, where 1 is the most that the program gets


@dataclass(frozen=True)
class Contribution:
    group: str
    amount: float
    fine_kcs: int
    rails: tuple[Rail, Rail]


def explain(groups: Sequence[str], left: Encoding, right: Encoding) -> list[Contribution]:
    """Largest first. The amounts add up to the dot product of the two vectors."""
    terms = left.vector.products(right.vector)
    owners = groups_of(terms.ids)
    left_rails, right_rails = rails(left, terms), rails(right, terms)
    contributions = [
        Contribution(
            groups[group],
            float(terms.weights[owners == group].sum()),
            int((owners == group).sum()),
            (left_rails.get(group, {}), right_rails.get(group, {})),
        )
        for group in np.unique(owners).tolist()
    ]
    return sorted(contributions, key=lambda contribution: -contribution.amount)


def rails(encoding: Encoding, among: Vector) -> dict[int, Rail]:
    """For each group, the lines that show one of the fine KCs in `among`."""
    group_of = dict(zip(among.ids.tolist(), groups_of(among.ids).tolist(), strict=True))
    strongest = max((mark.attention for mark in encoding.marks), default=1)
    found: dict[int, Rail] = defaultdict(dict)
    for mark in encoding.marks:
        if mark.kc in group_of:
            rail = found[group_of[mark.kc]]
            for line in mark.lines:
                rail[line] = max(rail.get(line, 0), mark.attention / strongest)
    return found
