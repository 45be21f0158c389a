"""Code that is in a program without being its point: shared starter code, harnesses, downloads."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from recommender.syntax.tree import Class, Compound, Function, Inert, Node, Program

_HARNESS = re.compile(
    r"\b(run_)?doctests?\b|\brun_docstring|\bunittest\b|\bTestCase(Gui)?\b|\burlretrieve\b"
    r"|\bpytest\.|\bsys\.path\.|\btestEqual\b"
)
_SHARED_AS_STARTER = 3  # challenges
_SHARED_ANYHOW = 6  # programs
_PIECES_LOOKED_UP = 100  # in the starter code, which each lookup reads through


class Piece(NamedTuple):
    """A top-level statement, as far as it may be scaffolding."""

    fingerprint: int
    lines: range
    is_block: bool
    is_given: bool  # in the starter code
    is_harness: bool
    defines: str  # the name of its function, if it is one
    calls: str  # likewise, if it is a call


def pieces_of(program: Program, starter: str) -> list[Piece]:
    given = "".join(starter.split())
    pieces = list[Piece]()
    for node in _top_level(program):
        text = "".join(program.excerpt(node).split())
        pieces.append(
            Piece(
                crc32(text.encode()),
                range(node.span.first_line, node.span.last_line + 1),
                is_block=isinstance(node, Compound),
                is_given=len(pieces) < _PIECES_LOOKED_UP and text in given,
                is_harness=_is_harness(node, program.excerpt(node)),
                defines=node.word if isinstance(node, Function) else "",
                calls=node.word if node.label == "call" else "",
            )
        )
    return pieces


def shared_code(programs: Iterable[Sequence[Piece]]) -> list[int]:
    """The fingerprints of what many programs repeat word for word."""
    everywhere, as_starter = Counter[int](), Counter[int]()
    for pieces in programs:
        blocks = [piece for piece in pieces if piece.is_block]
        if len(blocks) > 1:
            everywhere.update({piece.fingerprint for piece in blocks})
        else:
            everywhere.update({piece.fingerprint for piece in blocks if piece.is_given})
        as_starter.update({piece.fingerprint for piece in blocks if piece.is_given})
    return sorted(
        each
        for each, count in everywhere.items()
        if count >= _SHARED_ANYHOW or as_starter[each] >= _SHARED_AS_STARTER
    )


def scaffolding_in(pieces: Sequence[Piece], shared: Collection[int]) -> list[Piece]:
    """The pieces of a program that decide nothing. If that is all of them, they are its point."""
    found = [piece for piece in pieces if piece.fingerprint in shared or piece.is_harness]
    helpers = {piece.defines for piece in found} - {"main", ""}
    found += [piece for piece in pieces if piece.calls in helpers]
    return [] if set(found) == set(pieces) else found


def _is_harness(node: Node, text: str) -> bool:
    """Whether a piece is a test harness or a download.

    A long function may well mention a harness, and be more than that.
    """
    is_short = node.span.last_line - node.span.first_line < 12
    return (is_short or isinstance(node, Class)) and bool(_HARNESS.search(text[:1000]))


def _top_level(program: Program) -> Iterator[Node]:
    for statement in program.body.statements:
        nodes = [statement]
        if isinstance(statement, Class) and statement.is_namespace:
            nodes = statement.body.statements
        yield from (node for node in nodes if not isinstance(node, Inert))
