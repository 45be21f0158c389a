"""Rewriting a program's tree so that ways of saying the same thing come out alike.

Every node keeps its span, so a value that is moved to where it is used still has its own line.
"""

from collections import Counter
from collections.abc import Iterator

from recommender.syntax.symbols import Binding, Sort, Symbol
from recommender.syntax.tree import (
    Assign,
    Block,
    Call,
    Collection,
    Conditional,
    Else,
    ForEach,
    Function,
    Generator,
    If,
    Inert,
    Literal,
    Name,
    Node,
    Operation,
    Operator,
    Program,
    Return,
)

_LARGEST_VALUE = 40  # nodes. A chain of variables could otherwise double at every step
_CHANGES_SOMETHING = {"input", "random", "randint", "randrange", "choice", "pop", "next", "open"}
_CHANGES_SOMETHING |= {"read", "readline", "popleft"}
_IS_AN_OBJECT = {Sort.LIST, Sort.DICT, Sort.SET, Sort.BUILDER, Sort.OBJECT, Sort.FOREIGN}


def simplify(program: Program) -> None:
    _Simplifier(program).rewrite(program)


class _Simplifier:
    def __init__(self, program: Program) -> None:
        self._mentions = Counter[Symbol | None]()
        self._writes = Counter[Symbol | None]()
        self._values: dict[Symbol | None, Node] = {}  # of the variables that have been dropped
        for node in program.walk():
            if type(node) is Name:
                self._mentions[node.symbol] += 1
            elif type(node) is Assign:
                # A part of it may change at any time, so that counts as several writes.
                times = 1 if type(node.target) is Name else 2
                for name in _names_in(node.target):
                    self._writes[name.symbol] += times
            elif type(node) is Function:
                self._writes.update(name.symbol for name in _names_in(node.parameters))
            elif isinstance(node, ForEach | Generator):
                self._writes.update(name.symbol for name in _names_in(node.target))

    def rewrite(self, node: Node) -> Node:
        if type(node) is Name:
            return self._values.get(node.symbol, node)
        if type(node) is Block:
            node.statements = self._statements(node.statements)
        elif node.parts:
            node.replace_children(self.rewrite)
        return _without_detours(node) if type(node) is Operation else node

    def _statements(self, statements: list[Node]) -> list[Node]:
        kept: list[Node] = []
        for statement in statements:
            if isinstance(statement, Inert | Literal):
                continue
            statement = self.rewrite(statement)
            if self._is_a_name_for_a_value(statement):
                continue
            while kept and self._hands_over(kept[-1], statement):
                kept.pop()
            kept += _as_guards(statement)
        return _without_a_spelled_out_truth_value(kept)

    def _is_a_name_for_a_value(self, statement: Node) -> bool:
        """Note a variable that is set once, from others that never change. It may go unused."""
        if not (stored := _plain_value_in(statement)):
            return False
        variable, value = stored
        if (
            variable.symbol
            and variable.symbol.binding is Binding.GLOBAL
            and self._mentions[variable.symbol] == 1
        ):
            return False  # it may be the result, which a test then reads
        names = [variable, *_names_in(value)]
        symbol = variable.symbol
        if any(self._writes[name.symbol] > 1 for name in names):
            return False
        self._values[symbol] = value
        return True

    def _hands_over(self, earlier: Node, statement: Node) -> bool:
        """Move a stored value into the next statement, if no later one can read it."""
        stored = _plain_value_in(earlier)
        if not (stored and isinstance(statement, Return | Assign)):
            return False
        symbol, value = stored[0].symbol, stored[1]
        is_overwritten = getattr(getattr(statement, "target", None), "symbol", None) is symbol
        is_last_use = type(statement) is Return or is_overwritten or self._mentions[symbol] == 2
        if not (statement.value and is_last_use):
            return False
        if not any(name.symbol is symbol for name in _names_in(statement.value)):
            return False

        def filled(node: Node) -> Node:
            if type(node) is Name and node.symbol is symbol:
                return value
            if node is not value:
                node.replace_children(filled)
            return node

        if _size_of(statement) > _LARGEST_VALUE:
            return False
        statement.value = filled(statement.value)
        return True


def _names_in(node: Node) -> Iterator[Name]:
    return (each for each in node.walk() if type(each) is Name)


def _size_of(node: Node) -> int:
    return sum(1 for _ in zip(node.walk(), range(_LARGEST_VALUE + 1), strict=False))


def _plain_value_in(statement: Node) -> tuple[Name, Node] | None:
    """The variable and the value of an assignment that could as well be made where it is used."""
    if not (type(statement) is Assign and type(statement.target) is Name):
        return None
    value = statement.value
    is_an_object = type(value) is Collection or value.type.sort in _IS_AN_OBJECT
    if is_an_object or statement.target.is_field or _size_of(value) > _LARGEST_VALUE:
        return None
    calls = (node.name for node in value.walk() if type(node) is Call)
    return (statement.target, value) if _CHANGES_SOMETHING.isdisjoint(calls) else None


def _is_truth(node: Node | None, text: str) -> bool:
    return type(node) is Literal and node.type.sort is Sort.BOOL and node.text == text


def _negated(test: Node) -> Node:
    return Operation(test.span, Operator.NOT, [test])


def _without_detours(operation: Operation) -> Node:
    """`x == True` is `x`, and `x == False` is `not x`."""
    if operation.operator is Operator.EQUAL:
        for one, other in (operation.operands, operation.operands[::-1]):
            if _is_truth(other, "true"):
                return one
            if _is_truth(other, "false"):
                return _negated(one)
    return operation


def _as_guards(statement: Node) -> list[Node]:
    """After a branch that returns, an `else` says nothing. A chosen result is such a branch."""
    if type(statement) is Return and type(value := statement.value) is Conditional:
        body = Block(value.then.span, [Return(value.then.span, value.then)])
        otherwise = _as_guards(Return(value.otherwise.span, value.otherwise))
        return [If(value.test.span, body, value.test, []), *otherwise]
    guards: list[Node] = []
    while type(statement) is If and statement.clauses and _returns(statement.body):
        clause, *later = statement.clauses
        statement.clauses = []
        guards.append(statement)
        if isinstance(clause, Else):
            return guards + clause.body.statements
        statement = If(clause.span, clause.body, clause.test, later)
    return [*guards, statement]


def _returns(block: Block) -> bool:
    return bool(block.statements) and type(block.statements[-1]) is Return


def _without_a_spelled_out_truth_value(statements: list[Node]) -> list[Node]:
    """`if test: return True` and then `return False` is `return test`."""
    match statements[-2:]:
        case [
            If(body=Block(statements=[Return(value=then)]), clauses=[]) as guard,
            Return(value=last),
        ]:
            if _is_truth(then, "true") and _is_truth(last, "false"):
                return [*statements[:-2], Return(guard.test.span, guard.test)]
            if _is_truth(then, "false") and _is_truth(last, "true"):
                return [*statements[:-2], Return(guard.test.span, _negated(guard.test))]
    return statements
