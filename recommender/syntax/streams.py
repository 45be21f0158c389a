"""C's `printf` and `scanf`, and C++'s `<<` and `>>`, as printing and reading."""

import re

from recommender.syntax.building import library_call
from recommender.syntax.symbols import STR, Callee, Sort, Type
from recommender.syntax.tree import (
    IMPLIED,
    Assign,
    Block,
    Call,
    Format,
    Literal,
    Name,
    Node,
    Operation,
    Operator,
)

_CONVERSION = re.compile(r"%[\d.]*[hl]*([a-zA-Z\[])")
_SORTS = dict.fromkeys("diuox", Sort.INT) | dict.fromkeys("feg", Sort.FLOAT)


def formatted_io(call: Call) -> Node | None:
    span = call.span
    match call.name, call.arguments:
        case "printf", arguments:
            return library_call(span, "print", *_formatted(arguments))
        case "fprintf", [stream, *arguments]:
            return _written(call, stream, _formatted(arguments))
        case ("sprintf", [target, *arguments]) | ("snprintf", [target, _, *arguments]) if arguments:
            return Assign(span, target, _formatted(arguments)[0])
        case "scanf", [Literal(text=template), *targets] if targets:
            return _scanned(call, None, template, targets)
        case "fscanf", [stream, Literal(text=template), *targets] if targets:
            return _scanned(call, stream, template, targets)
    return None


def _formatted(arguments: list[Node]) -> list[Node]:
    match arguments:
        case [Literal() as template, *values] if values:
            return [Format(template.span.to(values[-1].span), template, values, type=STR)]
    return arguments


def _written(origin: Node, stream: Node, values: list[Node]) -> Call:
    if stream.type.sort is Sort.OUTPUT:
        return library_call(origin.span, "print", *values, spelled=origin.label)
    return Call(origin.span, "write", stream, values, Callee.LIBRARY, spelled=origin.label)


def _scanned(call: Call, stream: Node | None, template: str, targets: list[Node]) -> Node:
    sorts = [_SORTS.get(letter, Sort.STR) for letter in _CONVERSION.findall(template)]
    reads: list[Node] = []
    for at, target in enumerate(targets):
        if isinstance(target, Operation) and target.operator is Operator.ADDRESS:
            (target,) = target.operands
        sort = sorts[at] if at < len(sorts) else Sort.STR
        reads.append(_read(target if targets[1:] else call, stream, target, sort))
    return Block(call.span, reads) if reads[1:] else reads[0]


def _read(origin: Node, stream: Node | None, target: Node, sort: Sort) -> Assign:
    span = origin.span
    value = library_call(span, "input")
    if stream and stream.type.sort is not Sort.CONSOLE:
        value = Call(span, "readline", stream.duplicate(), [], Callee.LIBRARY)
    value.type = STR
    if sort in (Sort.INT, Sort.FLOAT):
        value = library_call(span, sort.value, value, spelled=IMPLIED)
        value.type = Type(sort)
    return Assign(span, target, value, spelled=origin.label)


def inserted_or_extracted(node: Operation) -> Node | None:
    """One link of a chain, whose earlier links have been through here."""
    left, *values = node.operands
    if node.operator is Operator.SHIFT_LEFT:
        values = [each for each in values if not (isinstance(each, Name) and each.name == "endl")]
        if left.type.sort in (Sort.OUTPUT, Sort.FILE, Sort.BUILDER):
            return _written(node, left, values)
        if isinstance(left, Call) and left.spelled == "<<":
            left.span = node.span
            left.arguments += values
            return left
    elif left.type.sort in (Sort.CONSOLE, Sort.FILE):
        reads: list[Node] = [_read(node, left, value, value.type.sort) for value in values]
        return Block(node.span, reads, spelled=">>") if reads[1:] else reads[0]
    elif left.spelled == ">>":
        earlier = left.statements if isinstance(left, Block) else [left]
        calls = (each for each in earlier[0].glance() if isinstance(each, Call))
        stream = next((call.receiver for call in calls if call.calls_method("readline")), None)
        reads = [_read(value, stream, value, value.type.sort) for value in values]
        return Block(node.span, [*earlier, *reads], spelled=">>")
    return None
