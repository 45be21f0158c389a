"""A program's patterns as columns of numbers, found once for training and encoding alike."""

from typing import NamedTuple

import numpy as np

from recommender.patterns.fine import Family, fine_kcs
from recommender.patterns.skills import GROUPS
from recommender.syntax.tree import Node, Program
from recommender.vectors import Floats, Ids, Indices, dimension

FAMILIES = list(Family)
_FAMILY_NUMBERS = {family: at for at, family in enumerate(Family)}
_GROUP_NUMBERS = {name: at for at, name in enumerate(GROUPS)}
# How an occurrence is divided among its skills, by how many it has.
_SHARES = {1: (1.0,), 2: (0.75, 0.25)}


class PatternTable(NamedTuple):
    """A row for each occurrence and each of its skills."""

    ids: Ids
    shares: Floats
    families: Indices
    contexts: Indices
    lines: Indices  # where each starts
    nodes: list[Node]

    @classmethod
    def of(cls, program: Program) -> "PatternTable":
        rows = []
        nodes = []
        for family, pattern, skills, node, context in fine_kcs(program):
            for skill, share in zip(skills, _SHARES[len(skills)], strict=True):
                kc = dimension(_GROUP_NUMBERS[skill._name_], family + pattern)
                rows.append((kc, share, _FAMILY_NUMBERS[family], context, node.span.first_line))
                nodes.append(node)
        table = np.array(rows, "u8, f4, u1, u1, u4")
        return cls(table["f0"], table["f1"], table["f2"], table["f3"], table["f4"], nodes)

    def is_of(self, *families: Family) -> np.typing.NDArray[np.bool_]:
        return np.isin(self.families, [_FAMILY_NUMBERS[family] for family in families])
