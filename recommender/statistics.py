"""Intervals and agreement for small counts, and rounding that adds up."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from scipy.special import betaincinv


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
