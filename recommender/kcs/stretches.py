"""The stretches of lines on which a rail for one of a program's KCs could lie."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from recommender.kcs.outline import Outline
from recommender.kcs.tagging import Lines, Tags, all_lines, keys_by_line
from recommender.kcs.vocabulary import Level, kc_of
from recommender.patterns.wording import stem, words
from recommender.syntax.symbols import Sort, Symbol
from recommender.syntax.tree import Assign, Block, Compound, Inert, Name, Node, Program
from recommender.vectors import Floats

_MOST_PLACES = 6  # of one KC, that are offered one by one
_LONGEST_BODY = 12  # lines
_HEADERS = {"for", "while", "if", "elif", "else", "try", "catch", "with"}
_WAYS = (
    "alone",
    "with set-up",
    "with body",
    "with body and set-up",
    "whole function",
    "all places",
    "all with set-up",
)


class Stretches:
    """`mask` has a row for each stretch, whose KC is in `keys`, and a column for each line."""

    def __init__(self, program: Program, tags: Tags) -> None:
        self._links = _Links(Outline(program))
        self.kcs = tags.keys()
        by_line = keys_by_line(tags)
        self.lines = sorted(self._links.kinds.keys() | by_line.keys())
        self.kcs_by_line = [by_line.get(line, []) for line in self.lines]
        self.words = [self._links.words[line] for line in self.lines]
        ways: dict[tuple[str, frozenset[int]], set[str]] = defaultdict(set)
        for key, places in tags.items():
            for way, lines in self._offered(places):
                ways[key, frozenset(lines)].add(way)
        self.keys = [key for key, _ in ways]
        column = {line: at for at, line in enumerate(self.lines)}
        self.mask = np.zeros((len(ways), len(self.lines)), np.float32)
        for row, (_, own) in enumerate(ways):
            self.mask[row, [column[line] for line in own]] = 1
        self.features = self._features(list(ways.values())) if ways else {}

    def lines_of(self, stretch: int) -> list[int]:
        return [self.lines[at] for at in np.flatnonzero(self.mask[stretch]).tolist()]

    def _offered(self, places: list[Lines]) -> Iterator[tuple[str, Iterable[int]]]:
        links = self._links
        for lines in places[:_MOST_PLACES]:
            with_body = links.with_bodies(lines)
            options = (
                lines,
                links.with_set_up(lines),
                with_body,
                links.with_set_up(with_body),
                links.with_function(lines),
            )
            yield from zip(_WAYS, options, strict=False)
        everywhere = all_lines(places)
        yield from zip(_WAYS[-2:], (everywhere, links.with_set_up(everywhere)), strict=True)

    def _features(self, ways: list[set[str]]) -> dict[str, Floats]:
        """Return the features that do not depend on what the program is compared with."""
        sizes = self.mask.sum(axis=1)
        kinds = [self._links.kinds.get(line, "") for line in self.lines]
        levels = [kc_of(keys[0]).level if keys else Level.BASIC for keys in self.kcs_by_line]
        has_functions = "def" in kinds
        marks = {
            "prints": [kind == "print" for kind in kinds],
            "literals": [kind == "literal" for kind in kinds],
            "definitions": [kind in ("def", "class") for kind in kinds],
            "loop headers": [kind in ("for", "while") for kind in kinds],
            "decisions": [kind in ("if", "elif", "else") for kind in kinds],
            "returns": [kind == "return" for kind in kinds],
            "driver": [has_functions and line not in self._links.function for line in self.lines],
            "basic lines": [level is Level.BASIC for level in levels],
            "lines of a plan": [level is Level.PLAN for level in levels],
        }
        features = {
            f"mean of {n}": self.mask @ np.array(v, float) / sizes for n, v in marks.items()
        }
        features |= {
            f"way: {way}": np.array([way in each for each in ways], float) for way in _WAYS
        }
        features |= {f"{size} lines": (sizes == size).astype(float) for size in (1, 2)}
        for level in Level:
            features[f"KC is {level}"] = np.array(
                [kc_of(k).level is level for k in self.keys], float
            )
        starts = np.diff(self.mask, prepend=0, axis=1) > 0
        return features | {
            "log of lines": np.log(sizes),
            "its square": np.log(sizes) ** 2,
            "share of lines": sizes / len(self.lines),
            "log of pieces": np.log(starts.sum(axis=1)),
        }


class _Links:
    """How a program's lines depend on one another."""

    def __init__(self, outline: Outline) -> None:
        self.kinds: dict[int, str] = {}  # of the statement that starts on a line
        self.words: dict[int, set[str]] = defaultdict(set)
        self.function: dict[int, int] = {}  # the first line of the one around it
        self._around: dict[int, int] = {}  # the header of the loop or branch around it
        self._bodies: dict[int, range] = {}  # by header
        self._starts: dict[int, set[int]] = defaultdict(set)  # of the variables that it changes
        firsts: dict[Symbol | None, int] = {}
        statements = {s for n in outline.nodes if isinstance(n, Block) for s in n.statements}
        for at, node in enumerate(outline.nodes[1:], 1):
            line, kind = node.span.first_line, outline.kinds[at]
            if node.word or kind == "library":
                self.words[line].update(map(stem, words(getattr(node, "name", node.word)[:80])))
            is_step = node in statements or isinstance(node, Compound)
            if not is_step or isinstance(node, Inert) or kind in ("main", "namespace"):
                continue
            self.kinds.setdefault(line, _kind_of_step(node, kind))
            function = at if kind == "def" else outline.functions[at]
            if outline.kinds[function] == "def":
                self.function[line] = outline.nodes[function].span.first_line
            if outline.kinds[parent := outline.parents[at]] in _HEADERS:
                self._around.setdefault(line, outline.nodes[parent].span.first_line)
            if isinstance(node, Compound):
                self._bodies[line] = range(line, node.span.last_line + 1)
            changed = next((part for part in node.glance() if isinstance(part, Name)), None)
            if changed and not isinstance(node, Compound) and not node.calls_function("print"):
                self._starts[line].add(firsts.setdefault(changed.symbol, line))

    def with_set_up(self, lines: Iterable[int]) -> set[int]:
        """Add the loops and branches around these lines, and the first values that they change."""
        found = set(lines)
        for line in list(found):
            found |= self._starts.get(line, set())
            while (header := self._around.get(line, line)) < line:
                found.add(line := header)
        return found

    def with_bodies(self, lines: Iterable[int]) -> set[int]:
        bodies = (self._bodies.get(line, range(0)) for line in lines)
        short = (body for body in bodies if len(body) <= _LONGEST_BODY)
        return {*lines, *(line for body in short for line in body if line in self.kinds)}

    def with_function(self, lines: Lines) -> set[int]:
        header = self.function.get(lines[0], 0)
        return {*lines, *self.with_bodies([header])} - {0}


def _kind_of_step(step: Node, kind: str) -> str:
    """Return a step's kind, telling output and stored constants from other steps."""
    if step.calls_function("print"):
        return "print"
    if not isinstance(step, Assign):
        return kind
    is_constant = step.value.is_literal(Sort.STR, Sort.INT, Sort.FLOAT)
    return "literal" if is_constant or step.value.is_collection(Sort.LIST, Sort.DICT) else kind
