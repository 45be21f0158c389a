"""The words that an author chose: everything that normalisation takes away."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from Stemmer import Stemmer

from recommender.patterns.evidence import GROUPS, Evidence
from recommender.syntax.symbols import Sort
from recommender.syntax.tree import CONSTRUCTOR, IMPLIED, Literal, Node
from recommender.vectors import GROUP_SHIFT, Floats, Ids, Indices, dimension

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_STEM_LETTERS = 6
_EMPHASIS = 1.5  # of a title or a literal
_NAMES = GROUPS.index(Evidence.NAMES.name) << GROUP_SHIFT
_WORDING = GROUPS.index(Evidence.WORDING.name) << GROUP_SHIFT


def words(text: str) -> list[str]:
    """`maxValue`, `max_value` and `Max value` give the same two."""
    return [word.lower() for word in _WORD.findall(text)]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Snowball's English stem, cut short, so that the endings of other languages go as well."""
    stemmed: str = Stemmer("english").stemWord(word)  # threads cannot share a stemmer
    return stemmed[:_STEM_LETTERS]


@lru_cache(maxsize=100_000)
def word_pattern(word: str, prefix: str = "") -> int:
    return dimension(0, f"word {prefix}{stem(word)}")


class Wording(NamedTuple):
    """A row for each occurrence of a word. One in a name meets the same in a title or statement."""

    ids: Ids
    weights: Floats
    lines: Indices  # 0 outside the code

    @classmethod
    def of(cls, program: Node, title: str, statement: str) -> "Wording":
        occurrences = [
            *((_WORDING | word_pattern(word), _EMPHASIS, 0) for word in words(title)),
            *((_WORDING | word_pattern(word), 1, 0) for word in words(statement)),
            *_in_code(program),
        ]
        table = np.array(occurrences, "u8, f4, u4")
        return cls(table["f0"], table["f1"], table["f2"])


def _in_code(program: Node) -> Iterator[tuple[int, float, int]]:
    """The words of names and longer strings, and numbers and short strings as they stand."""
    for node in program.walk():
        if not (text := node.word) or node.spelled == IMPLIED or text == CONSTRUCTOR:
            continue
        line = node.span.first_line
        if not isinstance(node, Literal):
            for word in words(text):
                yield _NAMES | word_pattern(word), 1, line
        elif not node.is_literal(Sort.BOOL):
            for word in words(text) if node.is_literal(Sort.STR) and len(text) > 3 else [text]:
                yield _WORDING | word_pattern(word, "literal "), _EMPHASIS, line
