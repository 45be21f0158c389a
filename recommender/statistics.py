"""Intervals and agreement for small counts, rounding that adds up, and other small sums."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from recommender.vectors import Indices


class Proportion(NamedTuple):
    hits: int
    total: int
    value: float
    low: float
    high: float


def proportion(hits: int, total: int) -> Proportion:
    """A proportion with its 95% Jeffreys interval, which stays sensible near 0 and 1."""
    low, high = betaincinv(hits + 0.5, total - hits + 0.5, [0.025, 0.975]).tolist()
    return Proportion(hits, total, hits / total, low if hits else 0, high if hits < total else 1)


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Fleiss' kappa for two judges an item, who may differ from item to item."""
    counts = Counter(rating for pair in pairs for rating in pair)
    if len(counts) < 2:
        return None
    by_chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return (sum(a == b for a, b in pairs) / len(pairs) - by_chance) / (1 - by_chance)


def rounded_together(amounts: Sequence[float]) -> list[float]:
    """Round to hundredths by largest remainder, so that the amounts add up to their rounded sum."""
    hundredths = [math.floor(100 * amount) for amount in amounts]
    missing = round(100 * sum(amounts)) - sum(hundredths)
    by_remainder = sorted(range(len(amounts)), key=lambda at: hundredths[at] - 100 * amounts[at])
    for at in by_remainder[:missing]:
        hundredths[at] += 1
    return [each / 100 for each in hundredths]


def pair_hashes(pairs: Indices) -> Indices:
    """A hash of each pair of numbers, whichever comes first: SplitMix64's mixing."""
    low, high = np.sort(pairs, axis=1).astype(np.uint64).T
    mixed = (low << np.uint64(32)) + high
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    hashes: Indices = mixed >> np.uint64(33)
    return hashes


def medoid(sets: Sequence[set[str]]) -> int:
    """The place of the set that is most like the others, by Jaccard's index."""
    likeness = [sum(len(a & b) / (len(a | b) or 1) for b in sets) for a in sets]
    return likeness.index(max(likeness))
