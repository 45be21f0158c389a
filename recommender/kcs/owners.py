"""The KC that each pattern goes with in a course, by which a KC can be weighted or ignored."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from recommender.kcs.tagging import WORTH, Tags, keys_by_line
from recommender.kcs.vocabulary import kc_of
from recommender.vectors import Ids, Indices

_TYPICAL_FROM = 0.7  # the share of a pattern's lines that show the KC


def owners_of(programs: Iterable[tuple[Ids, Indices, Tags]]) -> tuple[Ids, Indices, list[str]]:
    """Find the KC that each pattern goes with. Returns patterns, KC numbers and KC keys.

    Of the KCs that a pattern seldom occurs without, its owner is the most telling and rarest.
    """
    kinds_of_line: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    sizes = Counter[str]()
    for patterns, lines, tags in programs:
        keys = {line: tuple(own) for line, own in keys_by_line(tags).items()}
        sizes.update(key for own in keys.values() for key in own)
        for pattern, line in set(zip(patterns.tolist(), lines.tolist(), strict=True)):
            kinds_of_line[pattern][keys.get(line, ())] += 1
    names = sorted(sizes)
    numbers = {key: number for number, key in enumerate(names)}
    owned = {}
    for pattern, kinds in sorted(kinds_of_line.items()):
        if (total := kinds.total()) < 2:
            continue
        together: dict[str, int] = defaultdict(int)
        for own, count in kinds.items():
            for key in own:
                together[key] += count
        if typical := [key for key, count in together.items() if count >= _TYPICAL_FROM * total]:
            owned[pattern] = numbers[
                min(typical, key=lambda key: (-WORTH[kc_of(key).level], sizes[key], key))
            ]
    return np.array(list(owned), np.uint64), np.array(list(owned.values()), np.int32), names
