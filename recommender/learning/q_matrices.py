"""Rival answers to which KCs each problem needs."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from recommender.kcs.tagging import tags_of
from recommender.learning.log import Mask
from recommender.syntax import Program

UNTAGGED = "Everything else"


class QMatrix(NamedTuple):
    kcs: list[str]
    needs: Mask  # problems x KCs

    @classmethod
    def of(cls, tags: Sequence[Collection[str]]) -> "QMatrix":
        """The Q-matrix of these tags.

        Problems without any KC share one, or a model could say nothing of them.
        """
        filled = [each or [UNTAGGED] for each in tags]
        kcs = list(dict.fromkeys(kc for each in filled for kc in each))
        return cls(kcs, np.array([[kc in each for kc in kcs] for each in filled], bool))


def shown_by(
    solutions: Sequence[Program], read: Callable[[Program], Iterable[str]], more_than: float
) -> list[str]:
    """What more than a share of a problem's correct solutions show."""
    counts = Counter(tag for solution in solutions for tag in set(read(solution)))
    return sorted(tag for tag, count in counts.items() if count > more_than * len(solutions))


def kcs_in(solution: Program) -> set[str]:
    return set(tags_of(solution))


def nodes_in(solution: Program) -> set[str]:
    return {node.label for node in solution.walk() if node.children} - {"program", "block"}


def random_tags(problems: int, seed: int) -> list[list[str]]:
    rng = np.random.default_rng(seed)
    kcs = max(2, min(10, problems // 3))
    return [
        [f"Random {kc + 1}" for kc in sorted(set(rng.integers(kcs, size=2)))]
        for _ in range(problems)
    ]
