"""What all languages share on the way from a tree-sitter tree to the neutral one."""

from collections.abc import Iterable
from typing import ClassVar

import tree_sitter

from recommender.syntax.source import MAX_TREE_DEPTH, too_deep
from recommender.syntax.tree import Node

Syntax = tree_sitter.Node


class Translator:
    """A language names its grammar and has an `on_<type>` method for each construct it reshapes.

    Any other construct keeps its children and takes its label from `labels`.
    """

    title: ClassVar[str]
    suffix: ClassVar[str]
    grammar: ClassVar[tree_sitter.Language]
    labels: ClassVar[dict[str, str]]
    leaves: ClassVar[dict[str, str]]
    ignored: ClassVar[frozenset[str]]

    def prepare(self, code: str) -> str:
        """Make the code fit for the parser without moving a line."""
        return code

    def read(self, code: str) -> Syntax:
        source = self.prepare(code).encode(errors="replace")
        root = tree_sitter.Parser(self.grammar).parse(source).root_node
        level = [root]
        for _ in range(MAX_TREE_DEPTH):
            if not (level := [child for node in level for child in node.named_children]):
                return root
        raise too_deep()

    def program(self, root: Syntax) -> Node:
        return self.node("program", root, self.block(root))

    def error_line(self, code: str, root: Syntax) -> int | None:
        """The line of the first syntax error, if there is one."""
        if not root.has_error:
            return None
        node = root
        while broken := next((child for child in node.children if child.has_error), None):
            node = broken
        return node.start_point[0] + 1

    def strain(self, code: str) -> int:
        """How much of the code had to be skipped or made up to parse it."""
        strain, pending = 0, [self.read(code)]
        while pending:
            node = pending.pop()
            if node.is_error or node.is_missing:
                strain += 10 + node.end_byte - node.start_byte
            elif node.has_error:
                pending.extend(node.children)
        return strain

    def translate(self, syntax: Syntax) -> Node:
        if handler := getattr(self, f"on_{syntax.type}", None):
            translated: Node = handler(syntax)
            return translated
        if syntax.type in self.leaves:
            return self.node(self.leaves[syntax.type], syntax, text=spelling(syntax))
        return self.node(self.labels.get(syntax.type, syntax.type), syntax, *self.parts(syntax))

    def each(self, syntaxes: Iterable[Syntax]) -> list[Node]:
        """Translate siblings. One that yields a block stands for that block's statements."""
        nodes: list[Node] = []
        for syntax in syntaxes:
            if syntax.is_named and syntax.type not in self.ignored:
                node = self.translate(syntax)
                nodes.extend(node.children if node.label == "block" else [node])
        return nodes

    def parts(self, syntax: Syntax | None) -> list[Node]:
        return self.each(syntax.named_children) if syntax else []

    def field(self, syntax: Syntax, name: str) -> Node:
        """A required part, which broken code may lack."""
        child = syntax.child_by_field_name(name)
        return self.translate(child) if child else self.node("missing", syntax)

    def fields(self, syntax: Syntax, name: str) -> list[Node]:
        return self.each(syntax.children_by_field_name(name))

    def block(self, syntax: Syntax) -> Node:
        return self.node("block", syntax, *self.parts(syntax))

    def body(self, syntax: Syntax, name: str = "body") -> Node:
        return self.node("block", syntax, *self.fields(syntax, name))

    def node(self, label: str, syntax: Syntax, *children: Node, text: str = "") -> Node:
        first, (last, column) = syntax.start_point[0], syntax.end_point
        last = max(first, last - (column == 0))
        return Node(label, list(children), first + 1, last + 1, text)

    def update(self, syntax: Syntax, target: Node, operator: str, value: Node) -> Node:
        """`x += 1` as `x = x + 1`."""
        result = self.node(operator, syntax, target.copy(), value)
        return self.node("assign", syntax, target, result)

    def on_parenthesized_expression(self, syntax: Syntax) -> Node:
        return next(iter(self.parts(syntax)), self.node("missing", syntax))

    on_block = on_expression_statement = on_ERROR = block


def spelling(syntax: Syntax | None, field: str | None = None) -> str:
    """The source text of a node, or of one of its fields."""
    if syntax and field:
        syntax = syntax.child_by_field_name(field)
    return syntax.text.decode(errors="replace") if syntax and syntax.text else ""
