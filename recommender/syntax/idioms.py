"""One form for expressions that mean the same. Each rule sees a node whose parts are finished."""

from recommender.syntax import streams
from recommender.syntax.building import filled_list, integer, library_call, operation, whole_number
from recommender.syntax.inference import inferred
from recommender.syntax.symbols import Callee, Sort, Type
from recommender.syntax.tree import (
    Block,
    Call,
    Collection,
    Comprehension,
    ForEach,
    Format,
    Generator,
    Lambda,
    Literal,
    Node,
    Omitted,
    Operation,
    Operator,
    Pair,
    Return,
    Slice,
)

_MIRRORED = {Operator.GREATER: Operator.LESS, Operator.GREATER_OR_EQUAL: Operator.LESS_OR_EQUAL}


def finished(node: Node) -> Node:
    """The node in its one form, with its type."""
    if type(node) is Operation:
        node = _operation(node)
    elif type(node) is Call and node.callee is Callee.LIBRARY:
        node = _method(node) if node.receiver else _function(node)
    elif type(node) is Slice and whole_number(node.start) == 0 and not node.step:
        node.start = Omitted(node.start.span)
    node.type = inferred(node)
    return node


def _operation(node: Operation) -> Node:
    span = node.span
    match node.operator, node.operands:
        case Operator.GREATER | Operator.GREATER_OR_EQUAL, [left, right]:
            node.operator = _MIRRORED[node.operator]
            node.operands = [right, left]
        case Operator.AND | Operator.OR, operands:
            node.operands = [part for each in operands for part in _terms(each, node.operator)]
        case Operator.NEGATE, [Literal(text=text, type=kind)] if text[:1].isdigit():
            return Literal(span, f"-{text}", type=kind, spelled=node.spelled)
        case Operator.POWER, [base, Literal(text="0.5")]:
            return library_call(span, "sqrt", base)
        case Operator.REMAINDER, [Literal(type=Type(sort=Sort.STR)) as template, values]:
            is_several = isinstance(values, Collection) and values.sort is Sort.TUPLE
            return Format(span, template, values.children if is_several else [values])
        case Operator.DIVIDE | Operator.FLOOR_DIVIDE, [
            Operation(operator=Operator.SIZE_OF) as whole,
            part,
        ]:
            if part.is_operation(Operator.SIZE_OF):
                return library_call(span, "len", *whole.operands)
        case Operator.SHIFT_LEFT | Operator.SHIFT_RIGHT, _:
            return streams.inserted_or_extracted(node) or node
        case Operator.EQUAL | Operator.NOT_EQUAL, [Call() as call, other]:
            return _comparison_of_call(node, call, other)
    return node


def _terms(node: Node, connective: Operator) -> list[Node]:
    return node.operands if isinstance(node, Operation) and node.operator is connective else [node]


def _comparison_of_call(node: Operation, call: Call, other: Node) -> Node:
    if call.calls_method("compare") and whole_number(other) == 0:  # strcmp(a, b) == 0
        node.operands = call.children
    elif call.calls_method("find", "index") and other.calls_method("end") and call.arguments:
        receiver, sought, *_ = call.children
        found = Operation(node.span, Operator.IN, [sought, receiver])
        return (
            found
            if node.operator is Operator.NOT_EQUAL
            else operation(node.span, Operator.NOT, found)
        )
    return node


def _function(call: Call) -> Node:
    span = call.span
    match call.name, call.arguments:
        case "range", [stop]:
            call.arguments = [integer(stop.span, 0), stop]
        case "range", [start, stop, step] if whole_number(step) == 1:
            call.arguments = [start, stop]
        case "list" | "dict" | "set", []:
            return Collection(span, Sort(call.name), [])
        case "items", items:
            return Collection(span, Sort.LIST, items)
        case "floor", [Operation(operator=Operator.DIVIDE) as division]:
            return Operation(span, Operator.FLOOR_DIVIDE, division.operands)
        case "format", [Literal(type=Type(sort=Sort.STR)) as template, *values]:
            return Format(span, template, values)
        case "map" | "filter", [function, source]:
            return _comprehension(call, source, function) or call
        case "malloc" | "calloc" | "realloc", _:
            return _allocation(call)
    return streams.formatted_io(call) or call


def _method(call: Call) -> Node:
    span = call.span
    receiver, *_ = call.children
    match call.name, receiver, call.arguments:
        case "format", Literal(type=Type(sort=Sort.STR)) as template, values:
            return Format(span, template, values)
        case "pop", _, [place] if whole_number(place) == 0 and receiver.type.sort is not Sort.DICT:
            call.name = "popleft"
            call.arguments = []
        case "pop", _, [Operation(operator=Operator.SUBTRACT, operands=[Call(label="len()"), one])]:
            call.arguments = [] if whole_number(one) == 1 else call.arguments
        case "fill", Operation(operands=[Collection(), size]), [item]:
            return filled_list(span, item, size)
        case "map" | "filter", _, [function]:
            return _comprehension(call, receiver, function) or call
        case "forEach", _, [Lambda(parameters=parameters, body=body)] if parameters.names:
            steps = body if isinstance(body, Block) else Block(body.span, [body])
            return ForEach(span, steps, parameters.names[0], receiver, spelled="forEach")
    return call


def _comprehension(call: Call, source: Node, function: Node) -> Node | None:
    """A `map` or `filter` whose function is one expression, written in place."""
    match function:
        case Lambda(body=Block(statements=[Return(value=Node() as result)])):
            pass
        case Lambda(body=result) if not isinstance(result, Block):
            pass
        case _:
            return None
    span = call.span
    names = function.parameters.names
    target = names[0] if names else Omitted(function.span)
    match source:
        case Collection(items=[Pair(key=Literal(text="length"), value=size)]):
            source = finished(library_call(source.span, "range", size))
    if call.name == "filter":
        generator = Generator(span, target, source, [result])
        return Comprehension(span, Sort.LIST, target.duplicate(), [generator], spelled="filter")
    generator = Generator(span, target, source, [])
    if isinstance(source, Comprehension) and source.spelled == "filter":
        generator = source.generators[0]
    return Comprehension(span, Sort.LIST, result, [generator], spelled="map")


def _allocation(call: Call) -> Node:
    """Room for one struct is a new object, and any other room is a list."""
    factors = [part for size in call.arguments for part in _terms(size, Operator.MULTIPLY)]
    numbers = (each for each in factors if not each.is_operation(Operator.SIZE_OF))
    counts = [each for each in numbers if whole_number(each) != 1]
    if counts:
        return filled_list(call.span, integer(call.span, 0), counts[-1], spelled="malloc")
    return Call(call.span, "", None, [], Callee.CONSTRUCTOR, spelled="malloc")
