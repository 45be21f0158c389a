"""A program as a list of steps, in a form that ignores what its author was free to choose."""

from collections.abc import Iterator
from typing import NamedTuple

from recommender.mistakes.simplifying import simplify
from recommender.syntax.symbols import Binding, Sort, Symbol
from recommender.syntax.tree import (
    Assign,
    Block,
    Call,
    Class,
    Compound,
    Else,
    ForEach,
    Function,
    If,
    Literal,
    Name,
    Node,
    Operator,
    Program,
    Return,
    While,
)

LOCAL = "v"  # what any variable is called that only its uses tell from the others
_ANY_ORDER = {"+", "*", "==", "!=", "and", "or", "&", "|", "^"}
_ANY_GROUPING = {"+", "*", "and", "or"}
_HAS_AN_ORDER = {Sort.STR, Sort.LIST, Sort.SEQUENCE}
_OPPOSITES = {"==": "!=", "!=": "==", "<": "<=", "<=": "<", "and": "or", "or": "and"}


class Term(NamedTuple):
    """An expression, or a statement without its body. Equal texts mean the same."""

    text: str
    head: str
    parts: tuple["Term", ...]
    node: Node

    @property
    def line(self) -> int:
        return self.node.span.first_line

    def walk(self) -> Iterator["Term"]:
        pending = [self]
        while pending:
            term = pending.pop()
            yield term
            pending += reversed(term.parts)


class Step(NamedTuple):
    term: Term
    within: str  # a letter for each loop and branch around it
    locals: tuple[Symbol | None, ...]

    @property
    def is_a_guard(self) -> bool:
        node = self.term.node
        return isinstance(node, If) and any(type(each) is Return for each in node.body.statements)


def steps_of(program: Program) -> list[Step]:
    """The steps of a program in reading order. This rewrites its tree."""
    simplify(program)
    writer = _Writer()
    writer.add(program.body, "")
    return writer.steps


def _term(head: str, parts: tuple[Term, ...], node: Node) -> Term:
    if head in _ANY_GROUPING:
        parts = tuple(p for part in parts for p in (part.parts if part.head == head else [part]))
    if head in _ANY_ORDER and not (head == "+" and _is_a_concatenation(parts)):
        parts = tuple(sorted(parts, key=lambda part: part.text))
    text = f"{head}({' '.join([part.text for part in parts])})" if parts else head
    return Term(_with_a_whole_limit(head, parts) or text, head, parts, node)


def _is_a_concatenation(parts: tuple[Term, ...]) -> bool:
    return any(part.node.type.sort in _HAS_AN_ORDER for part in parts)


def _with_a_whole_limit(head: str, parts: tuple[Term, ...]) -> str:
    """Unless decimals are known to be compared, `x < 60` is `x <= 59`."""
    if head != "<" or any(part.node.type.sort is Sort.FLOAT for part in parts):
        return ""
    low, high = parts
    if _is_whole(high):
        return f"<=({low.text} {int(high.head) - 1})"
    if _is_whole(low):
        return f"<=({int(low.head) + 1} {high.text})"
    return ""


def _is_whole(term: Term) -> bool:
    return len(term.head) < 20 and term.head.removeprefix("-").isdecimal()


def _opposite(term: Term, node: Node) -> Term:
    if term.head == "not":
        return term.parts[0]
    if term.head not in _OPPOSITES:
        return _term("not", (term,), node)
    if term.head in ("and", "or"):
        parts = tuple(_opposite(part, part.node) for part in term.parts)
    else:
        parts = term.parts[::-1]
    return _term(_OPPOSITES[term.head], parts, node)


class _Writer:
    """A variable goes by its role: which parameter, which input, or the item of which loop."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._roles: dict[Symbol | None, str] = {}
        self._inputs = 0
        self._locals: list[Symbol | None] = []

    def add(self, block: Block, within: str) -> None:
        for statement in block.statements:
            self._statement(statement, within)

    def _statement(self, node: Node, within: str) -> None:
        self._note_roles(node, within)
        self._locals = []
        if not isinstance(node, Compound):
            self.steps.append(Step(self._of(node), within, tuple(self._locals)))
            return
        parts = node.children
        header = (each for each in parts if not isinstance(each, Block | Compound))
        if not isinstance(node, Else | Class):
            term = _term(node.label, tuple(map(self._of, header)), node)
            self.steps.append(Step(term, within, tuple(self._locals)))
        if isinstance(node, Function | Class):
            self.add(node.body, "")
        else:
            self.add(node.body, within + ("L" if isinstance(node, ForEach | While) else "b"))
        for clause in parts:
            if isinstance(clause, Compound):
                self._statement(clause, within)

    def _note_roles(self, node: Node, within: str) -> None:
        if type(node) is Function:
            for number, name in enumerate(node.parameters.names):
                self._roles[getattr(name, "symbol", None)] = f"parameter{number}"
        elif type(node) is ForEach and type(node.target) is Name:
            self._roles[node.target.symbol] = f"item{within.count('L')}"
        elif type(node) is Assign and type(node.target) is Name:
            is_read = any(each.calls_function("input") for each in node.value.glance())
            if is_read and node.target.symbol not in self._roles:
                self._roles[node.target.symbol] = f"input{self._inputs}"
                self._inputs += 1

    def _of(self, node: Node) -> Term:
        if type(node) is Name:
            name = self._name_of(node)
            return Term(name, name, (), node)
        if type(node) is Literal:
            text = f'"{node.text}"' if node.type.sort is Sort.STR else node.text or node.label
            return Term(text, text, (), node)
        parts = tuple(map(self._of, node.children))
        if node.is_operation(Operator.NOT):
            return _opposite(parts[0], node)
        is_own_call = type(node) is Call and node.word
        head = node.label if is_own_call or not node.word else f"{node.label}:{node.word}"
        return _term(head, parts, node)

    def _name_of(self, name: Name) -> str:
        if name.symbol in self._roles:
            return self._roles[name.symbol]
        if name.symbol and name.symbol.binding is Binding.LIBRARY:
            return name.name
        self._locals.append(name.symbol)
        return LOCAL
