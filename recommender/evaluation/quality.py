"""A model's figures on held-out bundles and verdicts, and the test of whether it is worse."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from recommender.vectors import Floats, Mask

_CLEAR_DROP = 0.05


class Firsts(TypedDict):
    first: int  # of the judged matches, those that the model puts first
    judged: int


class Summary(TypedDict, total=False):
    """A model's figures, as far as there is anything to measure them on."""

    bundles: float  # the mean reciprocal rank of a bundle-mate
    verdicts: float  # the chance that a good pair outscores a wrong one
    good: Firsts
    wrong: Firsts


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
    def summary(self) -> Summary:
        summary = Summary()
        if len(self.reciprocal_ranks):
            summary["bundles"] = float(self.reciprocal_ranks.mean())
        if len(self.wins):
            summary["verdicts"] = float(self.wins.mean())
        if 1 in self.labels:
            summary["good"] = self._firsts(label=1)
        if 0 in self.labels:
            summary["wrong"] = self._firsts(label=0)
        return summary

    def _firsts(self, label: int) -> Firsts:
        is_first = self.is_first[self.labels == label]
        return Firsts(first=int(is_first.sum()), judged=len(is_first))

    def is_clearly_worse_than(self, other: "Quality") -> bool:
        """Whether it is worse by a margin that matters, and by twice its standard error."""
        for drops in (other.reciprocal_ranks - self.reciprocal_ranks, other.wins - self.wins):
            if len(drops) > 1:
                standard_error = drops.std(ddof=1) / len(drops) ** 0.5
                if drops.mean() > max(_CLEAR_DROP, 2 * standard_error):
                    return True
        return False
