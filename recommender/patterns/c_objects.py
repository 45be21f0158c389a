"""C has no classes, so it writes one as a struct and functions that take a pointer to it.

For matching, those functions are its methods, and meet the methods of other languages.
"""

from collections import defaultdict
from copy import copy
from dataclasses import replace
from typing import TypeGuard

from recommender.syntax.symbols import Binding, Callee, Sort, Symbol
from recommender.syntax.tree import (
    CONSTRUCTOR,
    Assign,
    Attribute,
    Block,
    Call,
    Class,
    Function,
    Name,
    Node,
    Return,
    This,
)

_FEWEST_METHODS = 3


def with_methods_in_their_structs(statements: list[Node]) -> list[Node]:
    structs = {node.name: node for node in statements if _is_plain_struct(node)}
    if not structs:
        return statements
    members = defaultdict(list)
    for function in statements:
        if isinstance(function, Function) and (own := _object_of(function)):
            members[own.type.name].append((function, own))
    objects = {name: members[name] for name in structs if len(members[name]) >= _FEWEST_METHODS}
    callees = {
        function.name: Callee.METHOD if own in function.parameters.names else Callee.CONSTRUCTOR
        for each in objects.values()
        for function, own in each
    }

    rewriter = _Rewriter(callees)
    rewritten: list[Node] = []
    for node in statements:
        if isinstance(node, Class) and node.name in objects:
            methods: list[Node] = [rewriter.method(*each) for each in objects[node.name]]
            rewritten.append(replace(node, body=Block(node.body.span, methods)))
        elif not (isinstance(node, Function) and node.name in callees):
            rewritten.append(rewriter.with_self(node, None))
    return rewritten


def _is_plain_struct(node: Node) -> TypeGuard[Class]:
    """Whether a struct can be read as a class.

    One that links to its own kind is a node, which other languages hand to functions too.
    """
    return isinstance(node, Class) and node.spelled == "struct" and not node.is_linked


def _object_of(function: Function) -> Name | None:
    """The struct that it makes and returns, or else its first parameter."""
    match function.body.statements, function.parameters.names:
        case [
            Assign(target=Name() as made, value=Call(callee=Callee.CONSTRUCTOR)),
            *_,
            Return(value=value),
        ], _:
            return made if value and value.same_as(made) else None
        case _, [Name() as first, *_] if first.type.sort is Sort.OBJECT:
            return first
    return None


class _Rewriter:
    def __init__(self, callees: dict[str, Callee]) -> None:
        self._callees = callees
        self._fields: dict[str, Symbol] = {}

    def method(self, function: Function, own: Name) -> Function:
        body = self.with_self(function.body, own.symbol)
        assert isinstance(body, Block)
        if self._callees[function.name] is Callee.CONSTRUCTOR:
            body.statements = body.statements[1:-1]
            return replace(function, name=CONSTRUCTOR, body=body)
        parameters = replace(function.parameters, names=function.parameters.names[1:])
        return replace(function, parameters=parameters, body=body)

    def with_self(self, original: Node, own: Symbol | None) -> Node:
        if own and isinstance(original, Name) and original.symbol is own:
            return This(original.span)
        node = copy(original)
        node.replace_children(lambda child: self.with_self(child, own))
        match node:
            case Attribute(owner=This(), name=name):
                symbol = self._fields.setdefault(name, Symbol(name, Binding.FIELD))
                return Name(node.span, name, symbol=symbol, type=node.type)
            case Call(callee=Callee.FUNCTION, name=name) if name in self._callees:
                node.callee = self._callees[name]
                if node.callee is Callee.METHOD and node.arguments:
                    node.receiver, *node.arguments = node.arguments
        return node
