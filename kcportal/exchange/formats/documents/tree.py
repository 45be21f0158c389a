"""The one tree that every format of prose is read into. It keeps each container, tag and fold."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PurePosixPath

from kcportal.common.errors import Refused

MAX_PAGE_BYTES = 2 * 1024**2
MAX_DEPTH = 60
CHAPTER = -1

_OPENS = re.compile(
    r"(?:begin|start)\b[\W_]*(\w[\w -]{0,40})|(\w[\w -]{0,40}?)[ _:-]+(?:begin|start)"
)
_CLOSES = re.compile(r"(?:end\b|/)[\W_]*(\w[\w -]{0,40})|(\w[\w -]{0,40}?)[ _:-]+end")


class Mode(Enum):
    """How a page presents a listing."""

    PRINTED = auto()
    CELL = auto()  # it is run, and builds on the cells before it
    EDITOR = auto()  # the reader types into it


@dataclass
class Paragraph:
    text: str  # in the Markdown of statements. It may also be a table, a formula or a picture


@dataclass
class Output:
    text: str


@dataclass
class Listing:
    code: str
    language: str = ""  # as the page spells it, if it does
    caption: str = ""
    label: str = ""
    mode: Mode = Mode.PRINTED
    output: str = ""  # as a notebook has saved it
    blocks: tuple[str, ...] = ()  # of the Parsons puzzle that it solves, wrong ones included


@dataclass
class Section:
    title: str
    level: int  # a chapter's is CHAPTER, where the format knows chapters
    label: str = ""
    children: list[Node] = field(default_factory=list)


@dataclass
class Box:
    """Any container: a directive, an element, an environment, a list's item or a tagged cell."""

    name: str
    title: str = ""
    label: str = ""
    tags: set[str] = field(default_factory=set)  # its classes, and the options that are switched on
    children: list[Node] = field(default_factory=list)


Node = Paragraph | Output | Listing | Section | Box


@dataclass
class Page:
    path: PurePosixPath
    nodes: list[Node]
    chapter: str = ""
    address: str = ""  # of the published page, below its site's
    language: str = ""  # of its listings, where the page as a whole declares one
    is_notebook: bool = False  # only its cells are programs

    @property
    def title(self) -> str:
        return next((node.title for node in walk(self.nodes) if isinstance(node, Section)), "")


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Section | Box):
            yield from walk(node.children)


def listings_in(nodes: Iterable[Node]) -> list[Listing]:
    return [node for node in walk(nodes) if isinstance(node, Listing)]


def dedented(code: str) -> str:
    """A listing without the page's indentation, and without empty lines around it."""
    return textwrap.dedent(code).strip("\n").rstrip()


def tagged(node: Node, tags: set[str]) -> Node:
    return Box("cell", tags=tags, children=[node]) if tags else node


class Builder:
    """Builds a tree from headings and from marks that open and close, which need not balance.

    A box that is never closed runs to the end of its page, so that nothing slips out of it.
    """

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._open: list[tuple[str, Section | Box]] = []  # each with the name that closes it

    @property
    def siblings(self) -> list[Node]:
        return self._open[-1][1].children if self._open else self.nodes

    @property
    def innermost(self) -> Section | Box | None:
        return self._open[-1][1] if self._open else None

    @property
    def is_in_a_box(self) -> bool:
        return any(isinstance(node, Box) for _, node in self._open)

    def add(self, node: Node) -> None:
        self.siblings.append(node)

    def say(self, text: str) -> None:
        if text.strip():
            self.add(Paragraph(text.strip()))

    def heading(self, level: int, title: str, label: str = "") -> None:
        while isinstance(self.innermost, Section) and self.innermost.level >= level:
            self._open.pop()
        self.open(Section(title, level, label), closed_by="")

    def open(self, node: Section | Box, closed_by: str) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise Refused(f"It nests more than {MAX_DEPTH} levels deep.")
        self.add(node)
        self._open.append((closed_by, node))

    def close(self, name: str) -> bool:
        """Close the innermost box that this name closes, with all that is open inside it."""
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == name:
                del self._open[depth:]
                return True
        return False

    def mark(self, comment: str) -> bool:
        """Act on a comment such as BEGIN SOLUTION or `key: end`. False for any other."""
        text = comment[:200].casefold().strip().partition("\n")[0].partition("(")[0].strip(" #=*-%")
        if found := _CLOSES.fullmatch(text):
            return self.close(f"mark {(found[1] or found[2]).split()[0]}")
        if found := _OPENS.fullmatch(text):
            name = (found[1] or found[2]).strip()
            self.open(Box(name), closed_by=f"mark {name.split()[0]}")
        return bool(found)
