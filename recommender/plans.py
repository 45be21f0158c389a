"""A KC as data: a named set of patterns. Discovered KCs and an instructor's own are both plans."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from recommender.vectors import Floats, Vector, locate

OWN = "OWN_"  # how the key of an instructor's own KC begins
MOST_KEPT = 65  # with the built-in KCs and an instructor's own, that makes 200
_PATTERNS_FROM_EXAMPLES = 12
_SHOWN_FROM = 0.7
_STRICTEST = 0.85  # or one wrong example that is much like the right ones would take them all
_SAME_PLAN = 0.4


@dataclass(frozen=True)
class Plan:
    key: str
    name: str
    patterns: list[int]
    weights: list[float]  # they add up to 1
    threshold: float = _SHOWN_FROM  # how much of that weight a program needs to show it

    def overlap(self, other: "Plan") -> float:
        ours, theirs = set(self.patterns), set(other.patterns)
        return len(ours & theirs) / (len(ours | theirs) or 1)


class PlanIndex:
    def __init__(self, plans: Sequence[Plan]) -> None:
        self.plans = plans
        self.patterns = np.unique(np.array([p for plan in plans for p in plan.patterns], np.uint64))
        self._weights = np.zeros((len(self.patterns), len(plans)), np.float32)
        for column, plan in enumerate(plans):
            rows, _ = locate(self.patterns, np.array(plan.patterns, np.uint64))
            self._weights[rows, column] = plan.weights
        self._thresholds = np.array([plan.threshold for plan in plans]) - 1e-4

    def share_matrix(self, weights: Floats) -> Floats:
        """How much of each program's squared length each plan is, or 0 if it is not shown.

        `weights` has a row for each program, and a column for each of `patterns`.
        """
        is_shown = (weights > 0) @ self._weights >= self._thresholds
        shares: Floats = weights**2 @ (self._weights > 0) * is_shown
        return shares

    def shares(self, vector: Vector) -> dict[str, float]:
        """The same for one program, by the keys of the plans that it shows."""
        (shares,) = self.share_matrix(vector.by_pattern.at(self.patterns)[None]).tolist()
        return {plan.key: share for plan, share in zip(self.plans, shares, strict=True) if share}


def plan_from_examples(
    key: str, right: Sequence[Mapping[int, float]], wrong: Sequence[Collection[int]]
) -> Plan:
    """From the weighted patterns on lines that show it, and those of programs that do not.

    A pattern counts as far as the right ones agree on it and the wrong ones lack it.
    """
    support: dict[int, list[float]] = defaultdict(list)
    for example in right:
        for pattern, weight in example.items():
            support[pattern].append(weight / max(example.values()))

    def worth(pattern: int) -> float:
        agreement = len(support[pattern]) / len(right)
        misleading = sum(pattern in each for each in wrong) / (len(wrong) or 1)
        return max(support[pattern]) * agreement**2 * (1 - 0.8 * misleading)

    chosen = sorted(support, key=lambda p: (-worth(p), p))[:_PATTERNS_FROM_EXAMPLES]
    total = sum(map(worth, chosen))
    weights = [worth(pattern) / total for pattern in chosen]
    held = (sum(w for p, w in zip(chosen, weights, strict=True) if p in each) for each in wrong)
    threshold = min(max(_SHOWN_FROM, max(held, default=0) + 0.01), _STRICTEST)
    return Plan(key, "", chosen, weights, threshold)


def with_former_keys(
    plans: Sequence[Plan], former: Sequence[Plan], edited: Collection[str]
) -> list[Plan]:
    """A plan that is found again keeps its key and name. One that a person edited is never lost."""
    free = list(former)
    kept = []
    for plan in plans:
        same = max(free, key=plan.overlap, default=None)
        if same and (plan.overlap(same) >= _SAME_PLAN or same.key == plan.key):
            free.remove(same)
            plan = replace(plan, key=same.key, name=same.name)
        kept.append(plan)
    merged = {plan.key: plan for plan in (*kept, *(p for p in free if p.key in edited))}
    return sorted(merged.values(), key=lambda plan: plan.key not in edited)[:MOST_KEPT]
