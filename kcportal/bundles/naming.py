"""The KCs that the members of a bundle have in common, to name it by."""

from collections import Counter
from collections.abc import Sequence

from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.comparison import Share, most_telling
from recommender.explanation import explain
from recommender.model import Encoding
from recommender.vectors import Vector


def shared_kcs(catalogue: Catalogue, vectors: Sequence[Vector]) -> list[Share]:
    """The KCs that the first shares with the others. Those that it shares with all of them lead."""
    book = catalogue.skills
    lead, *others = map(Encoding, vectors)
    shares: dict[str, Share] = {}
    sharers = Counter[str]()
    for other in others:
        parts = explain(catalogue.labeller.groups, lead, other)
        sharers.update({book.head(part.group) for part in parts})
        for part in parts:
            key = book.head(part.group)
            share = shares.setdefault(key, Share(key, book.name(key), key in book.keys))
            share.amount += part.amount
    return sorted(most_telling(shares.values()), key=lambda s: (s.is_catch_all, -sharers[s.key]))
