"""The type of a value, from the types of its parts."""

from recommender.syntax.library import RESULTS
from recommender.syntax.symbols import BOOL, FLOAT, INT, STR, UNKNOWN, Callee, Sort, Type
from recommender.syntax.tree import (
    Assign,
    Call,
    Collection,
    Comprehension,
    Conditional,
    Format,
    Index,
    Node,
    Operation,
    Operator,
    Slice,
)

COMPARISONS = frozenset({
    Operator.LESS, Operator.LESS_OR_EQUAL, Operator.GREATER, Operator.GREATER_OR_EQUAL,
    Operator.EQUAL, Operator.NOT_EQUAL,
})  # fmt: skip
TEXTS = (Sort.STR, Sort.BUILDER)


def inferred(node: Node) -> Type:
    match node:
        case Operation():
            return _of_operation(node)
        case Call(callee=Callee.LIBRARY):
            return _of_library_call(node)
        case Index(owner=owner):
            return owner.type if owner.type.sort is Sort.OBJECT else element_of(owner.type)
        case Slice(owner=owner):
            return Type(Sort.SEQUENCE) if owner.type.sort is Sort.UNKNOWN else owner.type
        case Collection(sort=sort, items=items):
            is_plain = items and sort is not Sort.DICT and not items[0].type.element
            return Type(sort, "", items[0].type if is_plain else None)
        case Comprehension(sort=sort):
            return Type(sort)
        case Format():
            return STR
        case Conditional(then=value) | Assign(target=value):
            return value.type
    return node.type


def element_of(collection: Type) -> Type:
    return STR if collection.sort in TEXTS else collection.element or UNKNOWN


def _of_operation(node: Operation) -> Type:
    operator = node.operator
    types = [operand.type for operand in node.operands]
    if operator in COMPARISONS or operator in (Operator.IN, Operator.NOT):
        return BOOL
    if operator is Operator.SIZE_OF:
        return INT
    if not types or operator in (Operator.YIELD, Operator.AWAIT, Operator.SPREAD):
        return UNKNOWN
    if operator is Operator.DEREFERENCE:
        return types[0] if types[0].sort is Sort.OBJECT else element_of(types[0])
    if operator is Operator.ADDRESS:
        return types[0] if types[0].sort is Sort.OBJECT else Type(Sort.POINTER, "", types[0])
    sorts = {each.sort for each in types}
    if operator in (Operator.ADD, Operator.MULTIPLY):
        for sort in (*TEXTS, Sort.LIST, Sort.TUPLE, Sort.SEQUENCE):
            if sort in sorts:
                return next(each for each in types if each.sort is sort)
    if Sort.FLOAT in sorts or operator is Operator.DIVIDE:
        return FLOAT
    if operator is Operator.FLOOR_DIVIDE:
        return INT
    return types[0] if len(sorts) == 1 else UNKNOWN


def _of_library_call(call: Call) -> Type:
    first = next(iter(call.children), None)
    match RESULTS.get(call.label.removesuffix("()")):
        case None:
            return call.type
        case "element":
            return element_of(first.type) if first else UNKNOWN
        case "same":
            is_of_items = call.name in ("min", "max") and len(call.arguments) == 1
            return UNKNOWN if not first else element_of(first.type) if is_of_items else first.type
        case "list" if call.name == "range":
            return Type(Sort.LIST, "", INT)
        case sort:
            return Type(Sort(sort))
