"""What all languages share on the way from a tree-sitter tree to the neutral one."""

from collections.abc import Callable, Iterable, Iterator
from time import thread_time
from typing import ClassVar

import tree_sitter

from recommender.syntax import lowering
from recommender.syntax.source import MAX_TREE_DEPTH, UnreadableCode, too_deep
from recommender.syntax.symbols import Sort, Type
from recommender.syntax.tree import (
    Block,
    Collection,
    Command,
    Effect,
    Inert,
    Literal,
    Name,
    Node,
    Omitted,
    Operation,
    Operator,
    Other,
    Program,
    Return,
    Span,
)

Syntax = tree_sitter.Node

_SECONDS_TO_PARSE = 1
_ALWAYS_QUICK_BYTES = 2_000
_OPERATORS = {operator.value: operator for operator in Operator} | {
    "&&": Operator.AND,
    "||": Operator.OR,
    "??": Operator.OR,
    "===": Operator.EQUAL,
    "!==": Operator.NOT_EQUAL,
    "<>": Operator.NOT_EQUAL,
    ">>>": Operator.SHIFT_RIGHT,
    "<=>": Operator.SUBTRACT,
    "xor": Operator.XOR,
    "not_eq": Operator.NOT_EQUAL,
    "bitand": Operator.BIT_AND,
    "bitor": Operator.BIT_OR,
}
_PREFIXES = {
    "!": Operator.NOT,
    "not": Operator.NOT,
    "-": Operator.NEGATE,
    "~": Operator.INVERT,
    "*": Operator.DEREFERENCE,
    "&": Operator.ADDRESS,
}


class Translator:
    """A language has an `on_<type>` method for each construct of its grammar that it reshapes.

    The tables below cover those that need no code. Any other construct becomes an `Other`.
    """

    grammar: ClassVar[tree_sitter.Language]
    frame: ClassVar[str] = ""  # opens a brace around code that does not parse on its own
    names: ClassVar[str] = "identifier"
    literals: ClassVar[dict[Sort, str]] = {}
    collections: ClassVar[dict[Sort, str]] = {}
    commands: ClassVar[dict[Effect, str]] = {}
    operations: ClassVar[dict[Operator, str]] = {}
    groups: ClassVar[str] = ""  # stand for the statements in them
    wrappers: ClassVar[str] = ""  # stand for their last part
    inert: ClassVar[str] = ""

    _handlers: ClassVar[dict[str, "Handler"]]

    def __init_subclass__(cls) -> None:
        methods = {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")}
        tabled = {kind: handler for kinds, handler in _tabled(cls) for kind in kinds.split()}
        cls._handlers = tabled | methods

    def __init__(self) -> None:
        self._depth = 0
        self._is_framed = False

    def prepare(self, code: str) -> str:
        """Make the code fit for the parser without moving a line."""
        return code

    def read(self, code: str, may_give_up: bool = False) -> Syntax:
        self.source = self.prepare(code).encode(errors="replace")
        root = self._parse(self.source, may_give_up)
        if root.has_error and self.frame:
            framed = b"%s %s\n}" % (self.frame.encode(), self.source)
            if not (framed_root := self._parse(framed, may_give_up)).has_error:
                self.source = framed
                self._is_framed = True
                return framed_root
        return root

    def _parse(self, source: bytes, may_give_up: bool) -> Syntax:
        """Parse, or give up. Recovering from thousands of errors can take the parser minutes.

        Its own way to cancel crashes, so a trial feeds it piece by piece and stops when time is up.
        """
        parser = tree_sitter.Parser(self.grammar)
        deadline = thread_time() + _SECONDS_TO_PARSE
        if may_give_up and len(source) > _ALWAYS_QUICK_BYTES:
            parser.parse(lambda at, _: source[at : at + 256] if thread_time() < deadline else b"")
            if thread_time() >= deadline:
                raise UnreadableCode("The program has too many syntax errors to be read.")
        return parser.parse(source).root_node

    def program(self, root: Syntax) -> Program:
        body = self.block(root)
        if self._is_framed:  # its closing line is not the author's
            last_line = self.source[:-1].rstrip().count(b"\n") + 1
            for node in body.walk():
                node.span = node.span._replace(last_line=min(node.span.last_line, last_line))
        return Program(body.span, body, self.source)

    def may_be_too_deep(self, root: Syntax) -> bool:
        """Whether the tree may be past the limit of nesting.

        Far quicker than translating, which is the real test.
        """
        level = [root]
        for height in range(MAX_TREE_DEPTH, 0, -1):
            tall = (node for node in level if node.descendant_count > height)
            if not (level := [child for node in tall for child in node.named_children]):
                return False
        return True

    def error_line(self, root: Syntax) -> int | None:
        """The line of the first syntax error, if there is one."""
        if not root.has_error:
            return None
        node = root
        while broken := next((child for child in node.children if child.has_error), None):
            node = broken
        return node.start_point[0] + 1

    def translate(self, syntax: Syntax) -> Node:
        self._depth += 1
        if self._depth > MAX_TREE_DEPTH:
            raise too_deep()
        if handler := self._handlers.get(syntax.type):
            node = handler(self, syntax)
        else:
            node = Other(span_of(syntax), syntax.type, self.parts(syntax))
        self._depth -= 1
        return node

    def each(self, syntaxes: Iterable[Syntax]) -> list[Node]:
        """Translate siblings. One that gives a block stands for that block's statements."""
        nodes: list[Node] = []
        for syntax in syntaxes:
            if syntax.is_named and (not syntax.is_extra or syntax.is_error):
                node = self.translate(syntax)
                nodes += node.statements if type(node) is Block else [node]
        return nodes

    def parts(self, syntax: Syntax | None) -> list[Node]:
        return self.each(syntax.named_children) if syntax else []

    def optional(self, syntax: Syntax, *fields: str) -> Node | None:
        """The first of these fields that it has. Grammars name the same part differently."""
        child = field_of(syntax, *fields)
        return self.translate(child) if child else None

    def field(self, syntax: Syntax, *fields: str) -> Node:
        """A required part, which broken code may lack."""
        child = field_of(syntax, *fields)
        return self.translate(child) if child else Omitted(span_of(syntax))

    def fields(self, syntax: Syntax, field: str) -> list[Node]:
        return self.each(syntax.children_by_field_name(field))

    def block(self, syntax: Syntax) -> Block:
        return Block(span_of(syntax), self.parts(syntax))

    def body(self, syntax: Syntax, field: str = "body") -> Block:
        return self.as_block(syntax.child_by_field_name(field), syntax)

    def as_block(self, syntax: Syntax | None, owner: Syntax) -> Block:
        return Block(span_of(syntax or owner), self.each([syntax] if syntax else []))

    def last_part(self, syntax: Syntax) -> Node:
        parts = named_parts(syntax)
        return self.translate(parts[-1]) if parts else Omitted(span_of(syntax))

    def binary(self, syntax: Syntax) -> Node:
        """A binary operation, without recursion on the left: a sum may have hundreds of terms."""
        spine = [syntax]
        while (left := spine[-1].child_by_field_name("left")) and left.type == syntax.type:
            if spelling(left, "operator") not in _OPERATORS:
                break
            spine.append(left)
        links = [
            lowering.Link(span_of(each), operator_of(each), self.field(each, "right"))
            for each in reversed(spine)
        ]
        return lowering.chain(self.field(spine[-1], "left"), links)

    def unary(self, syntax: Syntax) -> Node:
        operand = self.last_part(syntax)
        operator = _PREFIXES.get(syntax.children[0].type)
        return Operation(span_of(syntax), operator, [operand]) if operator else operand

    def updating(self, syntax: Syntax) -> Node:
        operator = _OPERATORS.get(spelling(syntax, "operator")[:-1], Operator.ADD)
        target, value = self.field(syntax, "left"), self.field(syntax, "right")
        return lowering.update(span_of(syntax), target, operator, value)

    def on_return_statement(self, syntax: Syntax) -> Node:
        return Return(span_of(syntax), self.last_part(syntax) if named_parts(syntax) else None)

    on_ERROR = block


Handler = Callable[[Translator, Syntax], Node]


def _tabled(language: type[Translator]) -> Iterator[tuple[str, Handler]]:
    def literal(sort: Sort) -> Handler:
        kind = Type(sort)
        return lambda _, syntax: Literal(span_of(syntax), _value(sort, syntax), type=kind)

    def collection(sort: Sort) -> Handler:
        return lambda self, syntax: Collection(span_of(syntax), sort, self.parts(syntax))

    def command(effect: Effect) -> Handler:
        if effect in (Effect.BREAK, Effect.CONTINUE, Effect.GOTO):  # a label is no value
            return lambda _, syntax: Command(span_of(syntax), effect, [])
        return lambda self, syntax: Command(span_of(syntax), effect, self.parts(syntax))

    def operation(operator: Operator) -> Handler:
        return lambda self, syntax: Operation(span_of(syntax), operator, self.parts(syntax))

    yield language.names, lambda _, syntax: Name(span_of(syntax), spelling(syntax))
    yield language.inert, lambda _, syntax: Inert(span_of(syntax))
    yield language.groups, language.block
    yield language.wrappers, language.last_part
    yield from ((kinds, literal(sort)) for sort, kinds in language.literals.items())
    yield from ((kinds, collection(sort)) for sort, kinds in language.collections.items())
    yield from ((kinds, command(effect)) for effect, kinds in language.commands.items())
    yield from ((kinds, operation(operator)) for operator, kinds in language.operations.items())


def _value(sort: Sort, syntax: Syntax) -> str:
    """A literal without what only its language asks for: quotes, suffixes, capitals."""
    text = spelling(syntax)
    match sort:
        case Sort.STR:
            return text.strip(text[-1:])
        case Sort.INT:
            return text.rstrip("lLuUn").replace("_", "").replace("'", "")
        case Sort.NONE:
            return ""
    return text.lower()


def span_of(syntax: Syntax) -> Span:
    first = syntax.start_point[0]
    last, column = syntax.end_point
    if column == 0 and last > first:  # it ends with its line's end
        last -= 1
    return Span(first + 1, last + 1, syntax.start_byte, syntax.end_byte)


def header_of(syntax: Syntax, body: Syntax | None) -> Span:
    """The span of a construct up to its body."""
    span = span_of(syntax)
    return span._replace(last_line=body.start_point[0] + 1, end=body.start_byte) if body else span


def field_of(syntax: Syntax, *fields: str) -> Syntax | None:
    for field in fields:
        if child := syntax.child_by_field_name(field):
            return child
    return None


def named_parts(syntax: Syntax | None, *kinds: str) -> list[Syntax]:
    """Return a node's children without comments, or only those of some kinds."""
    parts = [child for child in syntax.named_children if not child.is_extra] if syntax else []
    return [part for part in parts if part.type in kinds] if kinds else parts


def operator_of(syntax: Syntax) -> Operator:
    return _OPERATORS.get(spelling(syntax, "operator"), Operator.ADD)


def spelling(syntax: Syntax | None, *fields: str) -> str:
    """The source text of a node, or of the first of these fields that it has."""
    if syntax and fields:
        syntax = field_of(syntax, *fields)
    return (syntax.text or b"").decode(errors="replace") if syntax else ""
