"""The KCs that the members of a bundle have in common, to name it by."""

from collections.abc import Sequence

import numpy as np

from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from recommender.kcs.tagging import WORTH
from recommender.kcs.vocabulary import ancestors_of, kc_of

_BONUS_IF_ASKED_FOR = 1.5


def shared_kcs(catalogue: Catalogue, members: Sequence[Entry]) -> list[str]:
    """The keys of the KCs that they share, the most telling first.

    That is one that all have, that much of each is about, and that few other programs have.
    """
    syllabus = catalogue.syllabus
    rows = [catalogue.row_of[each.pk] for each in members if not each.is_unsolved]
    shares = syllabus.shares[rows]
    holders = np.count_nonzero(shares, axis=0)
    titles = " ".join(each.title for each in members).lower()
    worths = {}
    for column in np.flatnonzero(holders >= min(2, max(1, len(rows)))).tolist():
        if catalogue.kcs.is_named(key := syllabus.keys[column]):
            kc = kc_of(key)
            extent = np.sqrt(shares[:, column].mean()) * (holders[column] / len(rows)) ** 2
            bonus = _BONUS_IF_ASKED_FOR if kc.is_asked_for_in(titles) else 1
            worths[key] = extent * bonus * WORTH[kc.level] * syllabus.rarity[key]
    keys = sorted(worths, key=lambda key: -worths[key])
    return [
        key for at, key in enumerate(keys) if not any(key in ancestors_of(k) for k in keys[:at])
    ]
