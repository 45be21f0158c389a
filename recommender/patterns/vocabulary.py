"""Patterns as the integer arrays that an embedding layer reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from recommender.patterns.subtrees import Pattern
from recommender.vectors import Indices

_MAX_TOKENS_PER_PATTERN = 24
_MAX_ENTRIES = 10_000


class Indexed(NamedTuple):
    """A row for each pattern. 0 stands for padding and for anything unknown."""

    tokens: Indices
    shapes: Indices


class Vocabulary:
    def __init__(self, tokens: list[str], shapes: list[str]) -> None:
        self.tokens = tokens
        self.shapes = shapes
        self._token_ids = {token: at for at, token in enumerate(tokens, 1)}
        self._shape_ids = {shape: at for at, shape in enumerate(shapes, 1)}

    @classmethod
    def of(cls, programs: Iterable[Sequence[Pattern]]) -> Vocabulary:
        tokens: Counter[str] = Counter()
        shapes: Counter[str] = Counter()
        for patterns in programs:
            tokens.update(token for pattern in patterns for token in pattern.tokens)
            shapes.update(pattern.shape for pattern in patterns)
        return cls(*([key for key, _ in c.most_common(_MAX_ENTRIES)] for c in (tokens, shapes)))

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.tokens) + 1, len(self.shapes) + 1

    def index(self, patterns: Sequence[Pattern]) -> Indexed:
        tokens = np.zeros((len(patterns), _MAX_TOKENS_PER_PATTERN), np.int32)
        for row, pattern in zip(tokens, patterns, strict=True):
            ids = [self._token_ids.get(token, 0) for token in pattern.tokens[: len(row)]]
            row[: len(ids)] = ids
        shapes = [self._shape_ids.get(pattern.shape, 0) for pattern in patterns]
        return Indexed(tokens, np.array(shapes, np.int32))
