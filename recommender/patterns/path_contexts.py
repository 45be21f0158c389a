"""What code2vec reads: pairs of leaves, with the path through the tree between them."""

import random
from itertools import combinations, islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from recommender.patterns.places import Place, places
from recommender.syntax.symbols import Sort
from recommender.syntax.tree import Literal, Node, Program
from recommender.vectors import Indices

BUCKETS = 8192
_MAX_LEAVES = 400
_LEAF_WINDOW = 8


class PathContexts(NamedTuple):
    ids: Indices  # a row of (leaf, path, leaf) for each context, hashed; never 0, which pads
    lines: Indices  # the lines of its two leaves


def path_contexts(program: Program, *, names: bool, most: int = 200) -> PathContexts:
    """A sample of a program's path contexts.

    Without `names`, a variable is only a variable. There is always at least one context.
    """
    leaves = list(islice((p for p in places(program) if not p.children), _MAX_LEAVES))
    pairs = [(a, b) for a, b in combinations(range(len(leaves)), 2) if b - a <= _LEAF_WINDOW]
    if len(pairs) > most:
        pairs = sorted(random.Random(0).sample(pairs, most))
    words = [_word(leaf.node, names) for leaf in leaves]
    rows = [(words[a], _path(leaves[a], leaves[b]), words[b]) for a, b in pairs]
    ids = [[bucket(part) for part in row] for row in rows or [("", " ".join(words), "")]]
    lines = [(leaves[a].node.span.first_line, leaves[b].node.span.first_line) for a, b in pairs]
    return PathContexts(np.array(ids, np.int32), np.array(lines or [(1, 1)], np.int32))


def _word(leaf: Node, names: bool) -> str:
    is_constant = isinstance(leaf, Literal) and not leaf.is_literal(Sort.STR)
    return f"{leaf.label} {leaf.word}" if names or is_constant else leaf.label


def _path(start: Place, end: Place) -> str:
    up, down = list(start.ancestors()), list(end.ancestors())
    top = up[-1]
    while up and down and up[-1] is down[-1]:
        top, _ = up.pop(), down.pop()
    steps = [place.label for place in (*up, top, *reversed(down))]
    return f"{len(up)} {' '.join(steps)}"


def bucket(text: str) -> int:
    return 1 + crc32(text.encode(errors="replace")) % (BUCKETS - 1)
