"""Vectors in immutable segments, so that an edit indexes a few activities and not the course."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from kcportal.recommendations.entries import Revision
from recommender.model import Profile
from recommender.ranking import Index
from recommender.vectors import groups_of


class Segment:
    """The index of some vectors.

    It keeps what is asked of all activities at once, and not the vectors themselves.
    """

    def __init__(self, profiles: Mapping[Revision, Profile]) -> None:
        vectors = [each.vector for each in profiles.values()]
        self.pks, self.revisions = np.array(list(profiles), int).reshape(-1, 2).T
        self.index = Index(vectors)
        self.pattern_counts = np.array([np.sum(groups_of(each.ids) == 0) for each in vectors], int)
        shares: dict[str, dict[int, float]] = defaultdict(dict)
        for row, profile in enumerate(profiles.values()):
            for key, share in profile.kc_shares.items():
                shares[key][row] = share
        # By KC: the rows that show it, and its share in each.
        self.kc_shares = {
            key: (np.fromiter(by_row, np.int32), np.fromiter(by_row.values(), np.float32))
            for key, by_row in shares.items()
        }

    def __len__(self) -> int:
        return len(self.pks)
