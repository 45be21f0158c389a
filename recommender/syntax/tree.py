"""The language-neutral tree that every other step reads: a closed set of typed nodes.

What holds for the tree that `parse` returns:

- Every construct is one of the classes below. What fits none is an `Other`, with its parts.
- Every `Name` has its symbol, every `Call` its callee, and every value its type as far as that is
  declared or plain. No `Declaration` or `Cast` remains.
- Code that means the same has one form, which is Python's: `x += 1` is `x = x + 1`, `a > b` is
  `b < a`, a switch is an `If`, a counting loop is a `ForEach` over `range`, and a library's calls
  go by the names in `library.toml`.
- Nothing that the program shows is lost on the way. `spelled` says what the author wrote where the
  form no longer does, and is `IMPLIED` on a node that was made up.
- Each line of code is among the `own_lines` of some node, unless it only opens or closes a block.

`label` is a node as a pattern sees it: its kind, without what the author was free to choose.
Code that asks what a node is goes by its class and its named parts, and not by its label.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import ClassVar, NamedTuple

from recommender.syntax.symbols import UNKNOWN, Binding, Callee, Sort, Symbol, Type

IMPLIED = "implied"
_SMALL = 20  # nodes


class Span(NamedTuple):
    first_line: int  # from 1
    last_line: int
    start: int  # in the bytes of `Program.source`
    end: int

    def to(self, other: Span) -> Span:
        """The span from the start of the earlier to the end of the later."""
        return Span(
            min(self.first_line, other.first_line),
            max(self.last_line, other.last_line),
            min(self.start, other.start),
            max(self.end, other.end),
        )


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    FLOOR_DIVIDE = "//"
    REMAINDER = "%"
    POWER = "**"
    MATRIX_MULTIPLY = "@"
    NEGATE = "neg"
    LESS = "<"
    LESS_OR_EQUAL = "<="
    GREATER = ">"
    GREATER_OR_EQUAL = ">="
    EQUAL = "=="
    NOT_EQUAL = "!="
    IN = "in"
    AND = "and"
    OR = "or"
    NOT = "not"
    BIT_AND = "&"
    BIT_OR = "|"
    XOR = "^"
    INVERT = "~"
    SHIFT_LEFT = "<<"
    SHIFT_RIGHT = ">>"
    DEREFERENCE = "deref"
    ADDRESS = "address"
    SIZE_OF = "sizeof"
    SPREAD = "spread"
    AWAIT = "await"
    YIELD = "yield"


ORDERINGS = (Operator.LESS, Operator.LESS_OR_EQUAL)  # the only ones that a finished tree has


@dataclass(slots=True, eq=False, repr=False)
class Node:
    span: Span
    type: Type = field(default=UNKNOWN, kw_only=True)
    spelled: str = field(default="", kw_only=True)

    # The attributes that hold its children: each a node, a list of nodes, or None.
    parts: ClassVar[tuple[str, ...]] = ()
    keyword: ClassVar[str] = ""

    @property
    def label(self) -> str:
        return self.keyword

    @property
    def word(self) -> str:
        """The name or the value that the author chose."""
        return ""

    @property
    def children(self) -> list[Node]:
        children: list[Node] = []
        for name in self.parts:
            part = getattr(self, name)
            if type(part) is list:
                children += part
            elif part is not None:
                children.append(part)
        return children

    @property
    def own_lines(self) -> range:
        return range(self.span.first_line, self.span.last_line + 1)

    @property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    def is_literal(self, *sorts: Sort) -> bool:
        """Whether it is a constant of one of these sorts."""
        return type(self) is Literal and self.type.sort in sorts

    def is_operation(self, *operators: Operator) -> bool:
        return type(self) is Operation and self.operator in operators

    def is_collection(self, *sorts: Sort) -> bool:
        return type(self) is Collection and self.sort in sorts

    def calls_function(self, *names: str) -> bool:
        """Whether it calls a library's function, by one of the names in `library.toml`."""
        if not (type(self) is Call and self.callee is Callee.LIBRARY):
            return False
        return self.receiver is None and self.name in names

    def calls_method(self, *names: str) -> bool:
        """Whether it calls such a method of a string, a collection or a stream."""
        if not (type(self) is Call and self.callee is Callee.LIBRARY and self.receiver):
            return False
        return self.receiver.type.sort is not Sort.FOREIGN and self.name in names

    @property
    def is_field(self) -> bool:
        return False

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.parts:
                pending.extend(reversed(node.children))

    def glance(self) -> Iterator[Node]:
        """The first few nodes. An idiom is small, and many statements may ask about one header."""
        return islice(self.walk(), _SMALL)

    def same_as(self, other: Node) -> bool:
        """Whether both are the same code, names and values included."""
        if self.label != other.label or self.word != other.word:
            return False
        ours = self.children
        theirs = other.children
        return len(ours) == len(theirs) and all(map(Node.same_as, ours, theirs))

    def contains(self, other: Node) -> bool:
        return any(node.same_as(other) for node in self.glance())

    def duplicate(self, span: Span | None = None) -> Node:
        """Copy a value that a lowering uses twice, unless it is so large that copies multiply."""
        if next(islice(self.walk(), _SMALL, None), None):
            return Omitted(span or self.span)
        twin = copy(self)
        twin.span = span or self.span
        twin.replace_children(lambda child: child.duplicate(span))
        return twin

    def replace_children(self, replacement: Callable[[Node], Node]) -> None:
        for name in self.parts:
            part = getattr(self, name)
            if type(part) is list:
                setattr(self, name, [replacement(child) for child in part])
            elif part is not None:
                setattr(self, name, replacement(part))

    def __repr__(self) -> str:
        name = f"{self.label}:{self.word}" if self.word else self.label
        return f"({name} {' '.join(map(repr, self.children))})" if self.children else name


# Expressions


@dataclass(slots=True, eq=False, repr=False)
class Literal(Node):
    """A constant, whose sort is none, bool, int, float or str."""

    text: str = ""

    @property
    def label(self) -> str:
        return self.type.sort.value

    @property
    def word(self) -> str:
        return self.text


@dataclass(slots=True, eq=False, repr=False)
class Name(Node):
    """A variable, or a field of the current object with or without `self`."""

    name: str
    declared: str = ""  # where it is introduced: its type as written, or a word such as `let`
    symbol: Symbol | None = None

    @property
    def is_field(self) -> bool:
        return self.symbol is not None and self.symbol.binding is Binding.FIELD

    @property
    def label(self) -> str:
        return "field" if self.is_field else "var"

    @property
    def word(self) -> str:
        return self.name


@dataclass(slots=True, eq=False, repr=False)
class This(Node):
    keyword = "self"


@dataclass(slots=True, eq=False, repr=False)
class Omitted(Node):
    """A slice's bound that is left out, or a part that broken code lacks."""

    keyword = "_"


@dataclass(slots=True, eq=False, repr=False)
class Attribute(Node):
    owner: Node
    name: str

    parts = ("owner",)
    keyword = "attribute"

    @property
    def word(self) -> str:
        return self.name


@dataclass(slots=True, eq=False, repr=False)
class Index(Node):
    owner: Node
    key: Node

    parts = ("owner", "key")
    keyword = "index"


@dataclass(slots=True, eq=False, repr=False)
class Slice(Node):
    owner: Node
    start: Node
    stop: Node
    step: Node | None = None

    parts = ("owner", "start", "stop", "step")
    keyword = "slice"


@dataclass(slots=True, eq=False, repr=False)
class Operation(Node):
    operator: Operator
    operands: list[Node]

    parts = ("operands",)

    @property
    def label(self) -> str:
        return self.operator.value


@dataclass(slots=True, eq=False, repr=False)
class Conditional(Node):
    then: Node
    test: Node
    otherwise: Node

    parts = ("then", "test", "otherwise")
    keyword = "choose"


@dataclass(slots=True, eq=False, repr=False)
class Call(Node):
    """A call. Without a name, the receiver itself is called, as in `handlers[0]()`."""

    name: str
    receiver: Node | None
    arguments: list[Node]
    callee: Callee | None = None

    parts = ("receiver", "arguments")
    _LABELS: ClassVar[dict[Callee | None, str]] = {
        Callee.METHOD: "method",
        Callee.RECURSIVE: "recurse",
        Callee.CONSTRUCTOR: "new",
    }

    @property
    def label(self) -> str:
        if self.callee is not Callee.LIBRARY:
            return self._LABELS.get(self.callee, "call")
        if self.receiver is None:
            return f"{self.name}()"
        if self.receiver.type.sort is Sort.FOREIGN:  # its `add` is not a collection's
            return f"object.{self.name}()"
        return f".{self.name}()"

    @property
    def word(self) -> str:
        return "" if self.callee is Callee.LIBRARY else self.name


@dataclass(slots=True, eq=False, repr=False)
class Keyword(Node):
    """An argument that is passed by name."""

    name: str
    value: Node

    parts = ("value",)
    keyword = "keyword"

    @property
    def word(self) -> str:
        return self.name


@dataclass(slots=True, eq=False, repr=False)
class Collection(Node):
    """A list, tuple, set or dictionary that is written out. As a target, it unpacks."""

    sort: Sort
    items: list[Node]

    parts = ("items",)

    @property
    def label(self) -> str:
        return self.sort.value


@dataclass(slots=True, eq=False, repr=False)
class Pair(Node):
    key: Node
    value: Node

    parts = ("key", "value")
    keyword = "pair"


@dataclass(slots=True, eq=False, repr=False)
class Generator(Node):
    """One `for` of a comprehension, with the conditions after it."""

    target: Node
    source: Node
    conditions: list[Node]

    parts = ("target", "source", "conditions")
    keyword = "generator"


@dataclass(slots=True, eq=False, repr=False)
class Comprehension(Node):
    """A comprehension, or a `map` or `filter` whose function is written in place."""

    sort: Sort
    element: Node
    generators: list[Generator]

    parts = ("element", "generators")
    keyword = "comprehension"


@dataclass(slots=True, eq=False, repr=False)
class Format(Node):
    """Values put into a text. The template keeps their widths and precisions."""

    template: Literal
    values: list[Node]

    parts = ("template", "values")
    keyword = "format"


@dataclass(slots=True, eq=False, repr=False)
class Parameters(Node):
    names: list[Node]
    required: int = 0
    is_variadic: bool = False

    parts = ("names",)
    keyword = "params"

    def accept(self, count: int) -> bool:
        return self.required <= count and (self.is_variadic or count <= len(self.names))


@dataclass(slots=True, eq=False, repr=False)
class Lambda(Node):
    parameters: Parameters
    body: Node  # an expression or a block

    parts = ("parameters", "body")
    keyword = "lambda"


@dataclass(slots=True, eq=False, repr=False)
class Cast(Node):
    to: str
    value: Node

    parts = ("value",)
    keyword = "cast"


@dataclass(slots=True, eq=False, repr=False)
class Other(Node):
    construct: str  # the grammar's name for it
    contents: list[Node]

    parts = ("contents",)
    keyword = "other"


# Simple statements. An expression may stand as a statement, and an assignment as an expression.


@dataclass(slots=True, eq=False, repr=False)
class Assign(Node):
    target: Node
    value: Node

    parts = ("target", "value")
    keyword = "assign"


@dataclass(slots=True, eq=False, repr=False)
class Declaration(Node):
    """The names in its target say their types in `declared`."""

    target: Node
    value: Node | None
    is_static: bool = False

    parts = ("target", "value")
    keyword = "declare"


@dataclass(slots=True, eq=False, repr=False)
class Return(Node):
    value: Node | None

    parts = ("value",)
    keyword = "return"


class Effect(StrEnum):
    BREAK = "break"
    CONTINUE = "continue"
    GOTO = "goto"
    RAISE = "raise"
    ASSERT = "assert"
    DELETE = "delete"


@dataclass(slots=True, eq=False, repr=False)
class Command(Node):
    effect: Effect
    operands: list[Node]

    parts = ("operands",)

    @property
    def label(self) -> str:
        return self.effect.value


@dataclass(slots=True, eq=False, repr=False)
class Inert(Node):
    """Code that takes no part in the logic: an import, a bare declaration, a docstring."""

    keyword = "inert"


@dataclass(slots=True, eq=False, repr=False)
class Import(Inert):
    modules: dict[str, str]  # each name that it binds -> the module


@dataclass(slots=True, eq=False, repr=False)
class Outer(Inert):
    """Python's `global` and `nonlocal`."""

    names: list[str]


# Compound statements


@dataclass(slots=True, eq=False, repr=False)
class Block(Node):
    statements: list[Node]

    parts = ("statements",)
    keyword = "block"


@dataclass(slots=True, eq=False, repr=False)
class Compound(Node):
    body: Block

    @property
    def own_lines(self) -> range:
        """The lines of its header: up to its body, or to the last part that stands above that."""
        first = self.span.first_line
        header = (child.span for child in self.children if child.span.end <= self.body.span.start)
        return range(first, max((span.last_line for span in header), default=first) + 1)


@dataclass(slots=True, eq=False, repr=False)
class Else(Compound):
    parts = ("body",)
    keyword = "else"


@dataclass(slots=True, eq=False, repr=False)
class ElseIf(Compound):
    test: Node

    parts = ("test", "body")
    keyword = "elif"


@dataclass(slots=True, eq=False, repr=False)
class If(Compound):
    test: Node
    clauses: list[ElseIf | Else]

    parts = ("test", "body", "clauses")
    keyword = "if"


@dataclass(slots=True, eq=False, repr=False)
class While(Compound):
    test: Node
    otherwise: Else | None = None

    parts = ("test", "body", "otherwise")
    keyword = "while"


@dataclass(slots=True, eq=False, repr=False)
class ForEach(Compound):
    target: Node
    source: Node
    otherwise: Else | None = None

    parts = ("target", "source", "body", "otherwise")
    keyword = "for"


@dataclass(slots=True, eq=False, repr=False)
class Catch(Compound):
    caught: str

    parts = ("body",)
    keyword = "catch"

    @property
    def word(self) -> str:
        return self.caught


@dataclass(slots=True, eq=False, repr=False)
class Finally(Compound):
    parts = ("body",)
    keyword = "finally"


@dataclass(slots=True, eq=False, repr=False)
class Try(Compound):
    clauses: list[Node]

    parts = ("body", "clauses")
    keyword = "try"


@dataclass(slots=True, eq=False, repr=False)
class With(Compound):
    resources: list[Node]

    parts = ("resources", "body")
    keyword = "with"


@dataclass(slots=True, eq=False, repr=False)
class Function(Compound):
    """A constructor is called `__init__`, and no method has `self` among its parameters."""

    name: str
    parameters: Parameters
    returns: str = ""
    is_static: bool = False

    parts = ("parameters", "body")
    keyword = "def"

    @property
    def word(self) -> str:
        return self.name


@dataclass(slots=True, eq=False, repr=False)
class Base(Node):
    """A class or an interface that a class derives from."""

    name: str

    keyword = "extends"


@dataclass(slots=True, eq=False, repr=False)
class Class(Compound):
    """A class, struct, record, interface, enumeration or anonymous class, as `spelled` says."""

    name: str
    bases: list[Base]
    is_namespace: bool = False  # it only holds functions, because its language asks for a class
    is_linked: bool = False  # it has a field of its own type, as a list's or a tree's node has
    aliases: tuple[str, ...] = ()

    parts = ("bases", "body")
    keyword = "class"

    @property
    def word(self) -> str:
        return self.name


@dataclass(slots=True, eq=False, repr=False)
class Program(Compound):
    source: bytes = b""  # as it was parsed: line for line the code, with plain indentation

    parts = ("body",)
    keyword = "program"

    def excerpt(self, node: Node) -> str:
        return self.source[node.span.start : node.span.end].decode(errors="replace")


CONSTRUCTOR = "__init__"
