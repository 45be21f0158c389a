"""A model's figures on held-out bundles and verdicts, and the test of whether it is worse."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.vectors import Floats, Mask

_CLEAR_DROP = 0.05


@dataclass(frozen=True)
class Quality:
    reciprocal_ranks: Floats  # of each bundled activity's first mate
    # These three have a value for each verdict.
    labels: Floats
    scores: Floats
    is_first: Mask  # the model puts the judged match first

    @property
    def wins(self) -> Floats:
        """For each pair judged good, the share of pairs judged wrong that it outscores."""
        good = self.scores[self.labels == 1]
        wrong = np.sort(self.scores[self.labels == 0])
        return np.searchsorted(wrong, good) / len(wrong) if len(wrong) else np.zeros(0)

    @property
    def summary(self) -> dict[str, Any]:
        means = {"bundles": self.reciprocal_ranks, "verdicts": self.wins}
        summary: dict[str, Any] = {n: float(each.mean()) for n, each in means.items() if len(each)}
        for name, label in (("good", 1), ("wrong", 0)):
            is_first = self.is_first[self.labels == label]
            if len(is_first):
                summary[name] = {"first": int(is_first.sum()), "judged": len(is_first)}
        return summary

    def is_clearly_worse_than(self, other: "Quality") -> bool:
        """Whether it is worse by a margin that matters, and by twice its standard error."""
        for drops in (other.reciprocal_ranks - self.reciprocal_ranks, other.wins - self.wins):
            if len(drops) > 1:
                standard_error = drops.std(ddof=1) / len(drops) ** 0.5
                if drops.mean() > max(_CLEAR_DROP, 2 * standard_error):
                    return True
        return False
