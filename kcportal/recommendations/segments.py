"""Vectors in immutable segments, so that an edit indexes a few activities and not the course."""

from collections.abc import Mapping

import numpy as np

from kcportal.recommendations.entries import Revision
from recommender.patterns.skills import GROUPS, Evidence
from recommender.plans import PlanIndex
from recommender.ranking import Index
from recommender.vectors import Floats, Vector, groups_of

_FIRST_EVIDENCE = len(GROUPS) - len(Evidence)


class Segment:
    """The index of some vectors.

    It keeps what is asked of all activities at once, and not the vectors themselves.
    """

    def __init__(self, vectors: Mapping[Revision, Vector]) -> None:
        self.pks, self.revisions = np.array(list(vectors), int).reshape(-1, 2).T
        self.index = Index(list(vectors.values()))
        shares = [vector.shares(len(GROUPS)) for vector in vectors.values()]
        self.group_shares = np.array(shares, np.float32).reshape(-1, len(GROUPS))
        logic = (groups_of(vector.ids) < _FIRST_EVIDENCE for vector in vectors.values())
        self.pattern_counts = np.array([np.count_nonzero(each) for each in logic], int)
        self._plan_shares: tuple[object, Floats] = None, np.zeros(0)

    def __len__(self) -> int:
        return len(self.pks)

    def plan_shares(self, plans: PlanIndex) -> Floats:
        """The share of each plan in each program, kept until the plans change."""
        known, shares = self._plan_shares
        if known != plans.plans:
            shares = plans.share_matrix(self.index.weights_at(plans.patterns))
            self._plan_shares = plans.plans, shares
        return shares
