"""Hold-out sets for early stopping."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence

_MAX_HELD_OUT = 128


def split_by_label(labels: Sequence[Hashable], seed: int) -> tuple[list[int], list[int]]:
    """Training and validation positions: a tenth of each label is held out, never all of one."""
    rng = random.Random(seed)
    members = defaultdict(list)
    for position, label in enumerate(labels):
        members[label].append(position)
    share = min(0.1, _MAX_HELD_OUT / max(len(labels), 1))
    held = {p for group in members.values() for p in rng.sample(group, round(len(group) * share))}
    return [position for position in range(len(labels)) if position not in held], sorted(held)
