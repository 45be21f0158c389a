"""A program's patterns as columns of numbers, found once for training and encoding alike."""

from typing import NamedTuple

import numpy as np

from recommender.kcs.tagging import Tags, keys_by_line
from recommender.kcs.vocabulary import Level, kc_of
from recommender.patterns.fine import Family, fine_patterns
from recommender.syntax.tree import Program
from recommender.vectors import Floats, Ids, Indices, dimension

_FAMILY_NUMBERS = {family: at for at, family in enumerate(Family)}
_WEIGHT_OF_A_KC = {Level.BASIC: 0.1, Level.MEANS: 0.7, Level.IDEA: 1, Level.PLAN: 1}
_ONLY_NAMING = {"VARIABLES", "CONVERSION", "CONSTANT"}
_WEIGHT_OF_CEREMONY = 0.5


def pattern_of_kc(key: str) -> int:
    return dimension(0, Family.IDIOM + key)


def _is_ceremony(keys: list[str]) -> bool:
    """Whether a line with these KCs, the most telling first, only reads or names a value."""
    only_reads = "INPUT" in keys and kc_of(keys[0]).level is not Level.PLAN
    return only_reads or _ONLY_NAMING.issuperset(keys)


class PatternTable(NamedTuple):
    """A row for each occurrence of a pattern."""

    ids: Ids
    weights: Floats
    families: Indices
    contexts: Indices
    lines: Indices  # where each starts

    @classmethod
    def of(cls, program: Program, tags: Tags) -> "PatternTable":
        ceremony = {n for n, keys in keys_by_line(tags).items() if _is_ceremony(keys)}
        rows = []
        contexts: dict[int, int] = {}  # by line
        for family, pattern, line, context in fine_patterns(program):
            weight = _WEIGHT_OF_CEREMONY if line in ceremony else 1
            rows.append(
                (dimension(0, family + pattern), weight, _FAMILY_NUMBERS[family], context, line)
            )
            contexts.setdefault(line, context)
        family_number = _FAMILY_NUMBERS[Family.IDIOM]
        for key, places in tags.items():
            weight = _WEIGHT_OF_A_KC[kc_of(key).level]
            # The normal form has dropped the other lines, such as an import or a prompt.
            lasts = (lines[-1] for lines in places if lines[-1] in contexts)
            for line in lasts:
                own = weight * (_WEIGHT_OF_CEREMONY if line in ceremony else 1)
                rows.append((pattern_of_kc(key), own, family_number, contexts[line], line))
        table = np.array(rows, "u8, f4, u1, u1, u4")
        return cls(table["f0"], table["f1"], table["f2"], table["f3"], table["f4"])
