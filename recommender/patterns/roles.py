"""What each variable is for, read from how values flow into it."""

from collections.abc import Iterator
from enum import StrEnum

from recommender.patterns.normal_form import reads_input
from recommender.patterns.places import Branch, Place
from recommender.syntax.inference import TEXTS
from recommender.syntax.symbols import Sort, Symbol
from recommender.syntax.tree import (
    ORDERINGS,
    Assign,
    Else,
    ForEach,
    Generator,
    Literal,
    Name,
    Node,
    Operation,
    Operator,
    Parameters,
    While,
)


class Role(StrEnum):
    """What a variable is for, most telling first. It takes the first that one of its uses gives."""

    BEST = "best"
    TEXT = "text"
    TOTAL = "total"
    PRODUCT = "product"
    COUNTER = "counter"
    SHRINKING = "shrinking"
    SENTINEL = "sentinel"
    FLAG = "flag"
    PREVIOUS = "previous"
    POSITION = "position"
    ELEMENT = "element"
    MAPPING = "mapping"
    SEQUENCE = "sequence"
    INPUT = "input"
    PARAMETER = "parameter"
    OTHER = "other"
    CONSTANT = "constant"


_RANKS = {role: rank for rank, role in enumerate(Role)}
_SEQUENCES = (Sort.LIST, Sort.TUPLE, Sort.SET, Sort.STACK, Sort.QUEUE, Sort.HEAP)


class Roles:
    def __init__(self, places: list[Place]) -> None:
        self._roles: dict[Symbol | None, Role] = {}
        for place in places:
            for variable, role in _bindings(place):
                known = self._roles.get(variable.symbol, role)
                self._roles[variable.symbol] = min(known, role, key=_RANKS.__getitem__)

    def of(self, node: Node) -> Role:
        return self._roles.get(node.symbol, Role.OTHER) if isinstance(node, Name) else Role.OTHER


def _bindings(place: Place) -> Iterator[tuple[Name, Role]]:
    match place.node:
        case Assign(target=Name() as variable, value=value):
            yield variable, role_in_loop(place) or _role_of_value(value)
        case Parameters() as parameters:
            yield from ((name, Role.PARAMETER) for name in _names_in(parameters))
        case ForEach(target=target, source=source) | Generator(target=target, source=source):
            role = Role.POSITION if source.calls_function("range") else Role.ELEMENT
            yield from ((name, role) for name in _names_in(target))


def _names_in(target: Node) -> Iterator[Name]:
    return (node for node in target.walk() if isinstance(node, Name))


def role_in_loop(place: Place) -> Role | None:
    """What a repeated assignment does to its target, which may also be a list's element."""
    if not place.loop or not isinstance(place.node, Assign):
        return None
    target = place.node.target
    value = place.node.value
    operands = value.children
    others = [operand for operand in operands if not operand.same_as(target)]
    if len(others) < len(operands):
        return _role_of_update(value, others)
    if place.branch and _compares(place.branch, target, value):
        return Role.BEST
    if isinstance(place.loop, While) and reads_input(value):
        return Role.SENTINEL if place.loop.test.contains(target) else None
    if value.is_literal(Sort.BOOL):
        return Role.FLAG
    are_variables = all(type(each) is Name and not each.is_field for each in (target, value))
    if are_variables and not place.branch:
        return Role.PREVIOUS
    return None


def _role_of_update(value: Node, others: list[Node]) -> Role | None:
    if value.calls_function("max", "min"):
        return Role.BEST
    match value.operator if isinstance(value, Operation) else None:
        case Operator.ADD if value.type.sort in TEXTS:
            return Role.TEXT
        case Operator.ADD if value.type.sort in (*_SEQUENCES, Sort.SEQUENCE):
            return Role.SEQUENCE
        case Operator.ADD | Operator.SUBTRACT:
            is_counted = all(other.is_literal(Sort.INT) for other in others)
            return Role.COUNTER if is_counted else Role.TOTAL
        case Operator.MULTIPLY:
            return Role.PRODUCT
        case Operator.DIVIDE | Operator.FLOOR_DIVIDE:
            return Role.SHRINKING
    return None


def _compares(branch: Branch, target: Node, value: Node) -> bool:
    """Whether the branch is taken when `value` beats `target`."""
    return not isinstance(branch, Else) and any(
        test.is_operation(*ORDERINGS) and test.contains(target) and test.contains(value)
        for test in branch.test.glance()
    )


def _role_of_value(value: Node) -> Role:
    if reads_input(value):
        return Role.INPUT
    if value.type.sort is Sort.DICT:
        return Role.MAPPING
    if value.type.sort in _SEQUENCES:
        return Role.SEQUENCE
    return Role.CONSTANT if isinstance(value, Literal) else Role.OTHER
