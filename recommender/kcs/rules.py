"""Rules: Python with holes, which finds the same code in every language. See docs/kcs.md."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import islice, product

from recommender.kcs.blocks import Enclosing, Steps
from recommender.kcs.conditions import Condition
from recommender.kcs.outline import Outline, key_of_name, signature_of
from recommender.kcs.shapes import (
    Both,
    Calling,
    Construct,
    Either,
    Fill,
    GaveUp,
    Has,
    Hole,
    Items,
    Keys,
    Member,
    Other,
    Search,
    Shape,
    Starting,
)
from recommender.syntax import parse
from recommender.syntax.tree import (
    Assign,
    Attribute,
    Block,
    Call,
    Class,
    Command,
    Compound,
    Comprehension,
    Else,
    ElseIf,
    ForEach,
    Format,
    Function,
    Generator,
    If,
    Inert,
    Keyword,
    Lambda,
    Literal,
    Name,
    Node,
    Operator,
    Return,
    While,
    With,
)

Where = Mapping[str, Mapping[str, str]]

_A_HOLE = re.compile(r"_?[A-Z][A-Z\d_]*|_")
_COMMUTATIVE = {"+", "*", "==", "!=", "&", "|", "^", "and", "or"}
_ORDER = frozenset({"<", "<="})
_CALLS_BY_KIND = ("recurse", "method", "call", "new")
_ANY_CALL = frozenset({*_CALLS_BY_KIND, "library"})
_BODIES = {"loop": "for while", "branch": "if elif else", "function": "def main program"}
_MOST_OCCURRENCES = 20
_MOST_NEEDS = 200  # of an `either`, which has one for each way to choose among its options' own
_TRIES_FOR_EACH_NODE = 4  # so that a rule takes time in proportion to the program
_NOTHING = Fill({}, ())


class Rule:
    def __init__(self, text: str, where: Where | None = None) -> None:
        self.text = text
        self._steps = _Compiler(where or {}).steps(parse(text, "python").body)

    @property
    def needs(self) -> list[Keys]:
        """A program that shows it has a key of each of these. The fewest keys come first."""
        return sorted(set(_needs_of(self._steps.shapes)), key=lambda keys: (len(keys), min(keys)))

    @cached_property
    def signatures(self) -> list[int]:
        return [signature_of(keys) for keys in self.needs]

    def alternatives(self) -> list["Rule"]:
        """A rule for each option, if it is one `either`. Each is then tried on fewer programs."""
        first, *others = self._steps.shapes
        if others or self._steps.lacking or not isinstance(first, Either):
            return [self]
        rules = [copy(self) for _ in first.options]
        for rule, option in zip(rules, first.options, strict=True):
            rule._steps = Steps([option])
        return rules

    def occurrences(self, outline: Outline) -> list[tuple[Node, ...]]:
        """The nodes of each place at which a program shows it."""
        found = []
        search = Search(outline, _TRIES_FOR_EACH_NODE * len(outline.nodes))
        first = self._steps.shapes[0]
        with suppress(GaveUp):
            for at in outline.among(first.keys, range(len(outline.nodes))):
                if not outline.may_hold(at, first.signatures):
                    continue
                if fill := next(self._starting_at(at, search), None):
                    found.append(fill.steps)
                    if len(found) == _MOST_OCCURRENCES:
                        break
        return found

    def fillings(self, node: Node, outline: Outline) -> Iterator[Mapping[str, Node | str]]:
        """Each way in which just this node fills the holes of a rule of one step."""
        shape = self._steps.shapes[0]
        if node in outline.position and outline.may_hold(outline.position[node], shape.signatures):
            search = Search(outline, _TRIES_FOR_EACH_NODE * len(outline.nodes))
            with suppress(GaveUp):
                yield from (fill.holes for fill in shape.fills(node, _NOTHING, search))

    def _starting_at(self, at: int, search: Search) -> Iterator[Fill]:
        """Yield the matches that start at this node. Their other steps are in its function."""
        outline = search.outline
        node = outline.nodes[at]
        for holes, steps in self._steps.shapes[0].fills(node, _NOTHING, search):
            function = outline.functions[at]
            body = range(function, outline.ends[function])
            fill = Fill(holes, (*steps, node))
            yield from self._steps.fills(body, fill, search, function, 1, outline.ends[at])


class _Compiler:
    def __init__(self, where: Where) -> None:
        self._where = where

    def steps(self, block: Block, *, is_ordered: bool = True) -> Steps:
        steps = Steps([], is_ordered=is_ordered)
        for node in block.statements:
            if isinstance(node, With) and node.resources[0].word == "lacking":
                steps.lacking += self.steps(node.body).shapes
            elif not isinstance(node, Inert):
                steps.shapes.append(self.shape(node))
        return steps

    def shape(self, node: Node) -> Shape:
        match node:
            case Name(name=name) if _A_HOLE.fullmatch(name):
                return self._hole(name)
            case Name() | Literal() | Keyword():
                return self._construct(node, self._items(node.children), word=node.word)
            case Compound():
                return self._enclosing(node)
            case Call():
                return self._call(node)
            case Attribute():
                owner = self.shape(node.owner)
                keys = frozenset({"attribute", "method", "library"})
                member = self._name(node.name)
                return Member(owner, member, keys=keys, needs=[keys, *_needs_of([owner, member])])
            case Format() | Lambda() | Return(value=None) | Command(operands=[]):
                return self._construct(node, Items([], allows_more=True))
        parts = self._items(node.children)
        parts.is_ordered = node.label not in _COMMUTATIVE
        parts.allows_more |= node.is_operation(Operator.AND, Operator.OR)
        parts.allows_more |= isinstance(node, Generator | Comprehension)
        return self._construct(node, parts)

    def _construct(self, node: Node, parts: Items, word: str | None = None) -> Shape:
        labels = _ORDER if node.label in _ORDER else frozenset({node.label})
        keys = frozenset({key_of_name(word)}) if word else labels
        needs = [labels, keys, *_needs_of(parts.shapes)]
        return Construct(labels, parts, word, keys=keys, needs=needs)

    def _items(self, nodes: Sequence[Node]) -> Items:
        shapes = [self.shape(node) for node in nodes if not isinstance(node, Inert)]
        return Items(shapes, allows_more=len(shapes) < len(nodes))

    def _hole(self, name: str) -> Shape:
        if name not in self._where:
            return Shape() if name == "_" else Hole(name)
        condition = Condition(self._where[name])
        keys = condition.names or condition.kinds or None
        return Hole(name, condition, keys=keys, needs=condition.needs)

    def _name(self, name: str, **asked: str) -> Hole:
        """The hole for a name. One that is spelled out is a hole that only it fills."""
        if _A_HOLE.fullmatch(name):
            condition = Condition({**asked, **self._where.get(name, {})})
            return Hole(name, condition, is_a_name=True, needs=condition.needs)
        condition = Condition({**asked, "name": name})
        return Hole("_", condition, needs=condition.needs)

    def _call(self, call: Call) -> Shape:
        arguments = self._items(call.arguments)
        shapes = arguments.shapes
        match call.name:
            case "either":
                return _either(shapes)
            case "both":
                keys = next((each.keys for each in shapes if each.keys), None)
                return Both(shapes, keys=keys, needs=_needs_of(shapes))
            case "has":
                return Has(shapes[0], needs=shapes[0].needs)
            case "other_than":
                return Other(shapes[0])
            case "assign":
                return self._construct(Assign(call.span, call, call), arguments)
            case "compare":
                arguments.is_ordered = False
                return Construct(_ORDER, arguments, keys=_ORDER, needs=[_ORDER, *_needs_of(shapes)])
        receiver = self.shape(call.receiver) if call.receiver else None
        if call.name in _CALLS_BY_KIND:
            name = self._name("_", kind=call.name)
        elif receiver or _A_HOLE.fullmatch(call.name):
            name = self._name(call.name)
        else:  # the program's own `sum` is not the library's
            name = self._name(call.name, kind="library")
        assert name.condition
        keys = name.condition.names or name.condition.kinds or _ANY_CALL
        needs = [keys, *_needs_of([name, *shapes, receiver or Shape()])]
        return Calling(name, receiver, arguments, keys=keys, needs=needs)

    def _enclosing(self, node: Compound) -> Shape:
        kinds, header = self._header(node)
        keys = frozenset(kinds.split())
        body = self.steps(node.body, is_ordered="program" not in keys and "class" not in keys)
        clauses = [self.shape(each) for each in getattr(node, "clauses", ())]
        header = Both([Hole("_", Condition({"kind": kinds})), header], needs=header.needs)
        needs = [keys, *_needs_of([header, *body.shapes, *clauses])]
        return Enclosing(header, body, clauses, keys=keys, needs=needs)

    def _header(self, node: Compound) -> tuple[str, Shape]:
        """The kinds of node that it stands for, and the shape of what stands above its body."""

        def starting(kinds: str, *parts: Node) -> tuple[str, Shape]:
            shapes = [self.shape(part) for part in parts]
            return kinds, Starting(shapes, needs=_needs_of(shapes))

        match node:
            case With(resources=[Name(name=name)]):
                return _BODIES[name], Shape()
            case If():
                return starting("if elif", node.test)
            case ElseIf() | While():
                return starting(node.label, node.test)
            case ForEach():
                return starting("for", node.target, node.source)
            case Function(parameters=parameters):
                names = Items([self.shape(each) for each in parameters.names], allows_more=True)
                named = self._name(node.name)
                signature = Starting([Construct(frozenset({"params"}), names)])
                return "def", Both([named, signature], needs=named.needs)
            case Class():
                return "class", self._name(node.name)
        return "else elif" if isinstance(node, Else) else node.label, Shape()


def _either(options: list[Shape]) -> Shape:
    keys: Keys | None = None
    if all(option.keys for option in options):
        keys = frozenset(key for option in options for key in option.keys or ())
    choices = islice(product(*(option.needs for option in options)), _MOST_NEEDS)
    needs = {frozenset[str]().union(*choice) for choice in choices}
    strictest = [need for need in needs if not any(other < need for other in needs)]
    return Either(options, keys=keys, needs=strictest)


def _needs_of(shapes: Sequence[Shape]) -> list[Keys]:
    return [keys for shape in shapes for keys in shape.needs]
