from typing import NamedTuple

from kcportal.courses.models import Kind
from kcportal.recommendations.catalogue import Catalogue, Entry
from recommender.bundling import agglomerate, cut, natural_cut


class Proposal(NamedTuple):
    members: list[Entry]
    strength: float


def propose(catalogue: Catalogue) -> list[Proposal]:
    """Strongest first, with the example leading its challenges."""
    merges = agglomerate(catalogue.graph, (catalogue.kinds == Kind.EXAMPLE).tolist())
    proposals = []
    for merge in cut(merges, natural_cut(catalogue.graph)):
        members = [catalogue.entries[row] for row in merge.left + merge.right]
        members.sort(key=lambda entry: (entry.kind != Kind.EXAMPLE, entry.pk))
        proposals.append(Proposal(members, merge.similarity))
    return sorted(proposals, key=lambda proposal: -proposal.strength)
