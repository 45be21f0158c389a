"""Writing a rule from code: its variables become holes, and its incidental values go."""

from collections.abc import Collection, Iterator, Sequence
from keyword import iskeyword

from recommender.kcs.outline import kind_of
from recommender.syntax.symbols import Sort
from recommender.syntax.tree import (
    Assign,
    Attribute,
    Call,
    Command,
    Compound,
    Effect,
    Else,
    ElseIf,
    ForEach,
    Format,
    Function,
    If,
    Index,
    Inert,
    Keyword,
    Lambda,
    Literal,
    Name,
    Node,
    Omitted,
    Operation,
    Program,
    Return,
    Slice,
    While,
)
from recommender.syntax.tree import Collection as Written

_TELLING_VALUES = {"-1": "-1", "0": "0", "1": "1", "2": "2", "true": "True", "false": "False"}
_INFIX = set("+ - * / // % ** < <= == != in and or & | ^ << >>".split())
_PREFIX = {"neg": "-", "not": "not ", "~": "~"}
_MOST_STEPS = 12
_MOST_DEPTH = 5
_MOST_ITEMS = 4


def rule_for(program: Program, lines: Collection[int]) -> str:
    """The rule that finds what stands on these lines. Empty where no code does."""
    steps = list(Writer().steps(program.body.statements, lines))[:_MOST_STEPS]
    if steps and steps[-1].endswith(":"):
        steps[-1] += " ..."
    return "\n".join(steps)


class Writer:
    """Names the holes of one rule, in the order in which they come."""

    def __init__(self) -> None:
        self._holes: dict[str, str] = {}

    def steps(self, statements: Sequence[Node], lines: Collection[int]) -> Iterator[str]:
        for node in statements:
            is_marked = any(line in lines for line in node.own_lines)
            if not isinstance(node, Compound):
                if is_marked and not isinstance(node, Inert) and (step := self.code(node)) != "_":
                    yield step
                continue
            header = self._header(node) if is_marked else ""
            body = list(self.steps(node.body.statements, lines))
            yield from [header, *(f"    {step}" for step in body or ["..."])] if header else body
            for clause in getattr(node, "clauses", ()):
                goes_on = header and isinstance(node, If) and clause.own_lines[0] in lines
                yield from self.steps([clause] if goes_on else clause.body.statements, lines)

    def _header(self, node: Compound) -> str:
        match node:
            case If(test=test) | ElseIf(test=test) | While(test=test):
                return f"{node.label} {self.code(test)}:"
            case Else():
                return "else:"
            case ForEach():
                return f"for {self.code(node.target)} in {self.code(node.source)}:"
            case Function() if kind_of(node) == "def":
                return "def _():"
        return ""

    def code(self, node: Node, depth: int = 0) -> str:
        """A simple statement or an expression. What a rule cannot say is `_`."""

        def part(child: Node) -> str:
            text = self.code(child, depth + 1)
            return f"({text})" if isinstance(child, Operation) and " " in text else text

        match node:
            case _ if depth > _MOST_DEPTH:
                pass
            case Name():
                return self._holes.setdefault(node.label + node.name, _hole(len(self._holes)))
            case Literal():
                return "None" if node.is_literal(Sort.NONE) else _value(node)
            case Assign() if not depth:
                return f"{self.code(node.target, 1)} = {self.code(node.value, 1)}"
            case Return():
                return f"return {self.code(node.value, 1) if node.value else ''}".strip()
            case Command(effect=Effect.BREAK | Effect.CONTINUE | Effect.RAISE):
                return node.label
            case Operation() if node.label in _INFIX and len(node.operands) == 2:
                return f" {node.label} ".join(map(part, node.operands))
            case Operation() if node.label in _PREFIX:
                return _PREFIX[node.label] + part(node.operands[0])
            case Index():
                return f"{part(node.owner)}[{self.code(node.key, depth + 1)}]"
            case Slice():
                given = filter(None, (node.start, node.stop, node.step))
                bounds = ("" if isinstance(each, Omitted) else part(each) for each in given)
                return f"{part(node.owner)}[{':'.join(bounds)}]"
            case Attribute() if _is_a_word(node.name):
                return f"{part(node.owner)}.{node.name}"
            case Call():
                return self._call(node, depth)
            case Written(sort=Sort.LIST):
                return "[...]" if node.items else "[]"
            case Written(sort=Sort.DICT, items=[]):
                return "{}"
            case Written(sort=Sort.TUPLE) if 1 < len(node.items) <= _MOST_ITEMS:
                return f"({', '.join(map(part, node.items))})"
            case Format():
                return 'f"{_}"'
            case Lambda():
                return "(lambda: _)"
        return "_"

    def _call(self, call: Call, depth: int) -> str:
        kind = kind_of(call)
        name = call.name if kind in ("library", "method") and _is_a_word(call.name) else kind
        if name == "library":
            return "_"
        receiver = (
            f"{self.code(call.receiver, depth + 1)}." if call.receiver and name != kind else ""
        )
        if name == kind or name == "print" or len(call.arguments) > _MOST_ITEMS:
            return f"{receiver}{name}(...)"
        arguments = (self.code(a, depth + 1) for a in call.arguments if not isinstance(a, Keyword))
        return f"{receiver}{name}({', '.join(arguments)})"


def _hole(number: int) -> str:
    return chr(ord("A") + number) if number < 26 else f"X{number}"


def _value(literal: Literal) -> str:
    return (
        _TELLING_VALUES.get(literal.text, "_") if literal.is_literal(Sort.INT, Sort.BOOL) else "_"
    )


def _is_a_word(name: str) -> bool:
    return name.isidentifier() and not (name.isupper() or iskeyword(name))
