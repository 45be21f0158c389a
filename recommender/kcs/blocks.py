"""The parts of a compiled rule that have a body. Its steps may stand at any depth in that."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from recommender.kcs.shapes import Fill, Search, Shape
from recommender.syntax.tree import Compound, Node


@dataclass(slots=True)
class Steps:
    shapes: list[Shape]
    lacking: list[Shape] = field(default_factory=list)  # none of them may be in the body
    is_ordered: bool = True

    def fills(
        self,
        body: range,
        fill: Fill,
        search: Search,
        function: int | None = None,
        done: int = 0,
        start: int = 0,
    ) -> Iterator[Fill]:
        """Find the steps after the first `done`, from `start` on, and in one function if given."""
        if done == len(self.shapes):
            if not any(Steps([each]).holds(body, fill, search) for each in self.lacking):
                yield fill
            return
        outline = search.outline
        shape = self.shapes[done]
        for at in outline.among(shape.keys, range(max(start, body.start), body.stop)):
            search.spend(1)
            if not outline.may_hold(at, shape.signatures):
                continue
            node = outline.nodes[at]
            if function not in (None, outline.functions[at]) or node in fill.steps:
                continue
            after = outline.ends[at] if self.is_ordered else 0
            for holes, steps in shape.fills(node, fill, search):
                found = Fill(holes, (*steps, node))
                yield from self.fills(body, found, search, function, done + 1, after)
                if holes is fill.holes and self.is_ordered:
                    return  # it filled no hole, so a later node would only leave less room

    def holds(self, body: range, fill: Fill, search: Search) -> bool:
        return next(self.fills(body, fill._replace(steps=()), search), None) is not None


@dataclass(slots=True)
class Enclosing(Shape):
    """A loop, a branch, a function or a class."""

    header: Shape  # which looks at the node, and not into its body
    body: Steps
    clauses: list[Shape]  # of an `if` or a `try`, each of which it must have

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        if not isinstance(node, Compound):
            return
        outline = search.outline
        at = outline.position[node]
        function = at if outline.kinds[at] in ("def", "main", "program") else None
        for headed in self.header.fills(node, fill, search):
            for filled in self.body.fills(outline.below(node.body), headed, search, function):
                yield from self._with_clauses(node, self.clauses, filled, search)

    def _with_clauses(
        self, node: Node, clauses: list[Shape], fill: Fill, search: Search
    ) -> Iterator[Fill]:
        if not clauses:
            yield fill
            return
        for clause in getattr(node, "clauses", ()):
            if clause not in fill.steps:
                for holes, steps in clauses[0].fills(clause, fill, search):
                    yield from self._with_clauses(
                        node, clauses[1:], Fill(holes, (*steps, clause)), search
                    )
