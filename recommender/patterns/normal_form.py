"""A program as matching sees it: without the differences that say nothing of its logic.

This forgets things on purpose, such as a prompt or how a print is worded. It builds new statements
and leaves the parsed tree whole, since the map must see all that a program shows.
"""

import re
from collections import Counter
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from recommender.patterns.c_objects import with_methods_in_their_structs
from recommender.syntax.building import operation, string, whole_number
from recommender.syntax.symbols import Callee, Sort, Type
from recommender.syntax.tree import (
    CONSTRUCTOR,
    Assign,
    Block,
    Call,
    Class,
    Compound,
    Else,
    ElseIf,
    Format,
    Function,
    If,
    Index,
    Inert,
    Keyword,
    Literal,
    Name,
    Node,
    Operation,
    Operator,
    Parameters,
    Program,
    Return,
    While,
)

_WIDTH_OR_PRECISION = re.compile(r"\{:[^}]|%[-+0 ]?[\d.]+[a-z]")


def normal_form(program: Program) -> Program:
    normaliser = _Normaliser(program)
    statements = _without_main(normaliser.block(program.body).statements)
    statements = with_methods_in_their_structs(statements)
    return replace(program, body=Block(program.body.span, statements))


class _Normaliser:
    def __init__(self, program: Program) -> None:
        self._program = program

    def block(self, block: Block) -> Block:
        statements = [new for old in block.statements for new in self._statement(old)]
        return Block(block.span, self._with_input_as_one_step(statements))

    def _statement(self, node: Node) -> list[Node]:
        match node:
            case Inert():
                return []
            case Class():
                return self._class(node)
            case Compound():
                return [self._compound(node)]
            case Call(label="print()"):
                return [_plain_print(node)]
            case Assign(
                target=Index(owner=items, key=Assign(value=Operation(operator=Operator.ADD)))
            ):
                # `items[count++] = x` is how an array grows.
                return [Call(node.span, "append", items, [node.value], Callee.LIBRARY)]
            case Assign(value=Index(owner=items, key=Assign(value=Operation(label=sign)))):
                name = "popleft" if sign == "+" else "pop"
                return [replace(node, value=Call(node.value.span, name, items, [], Callee.LIBRARY))]
        return [node]

    def _compound(self, original: Compound) -> Node:
        node = copy(original)
        node.replace_children(self._part)
        if isinstance(node, If | ElseIf | While):
            node.test = _plain_test(node.test)
        return _plain_if(node) if isinstance(node, If) else node

    def _part(self, part: Node) -> Node:
        if isinstance(part, Block):
            return self.block(part)
        return self._compound(part) if isinstance(part, Compound) else part

    def _class(self, node: Class) -> list[Node]:
        """Static members stand beside it, and fields get their first values in its constructor."""
        members = self.block(node.body).statements
        if node.is_namespace:
            return members
        starts = [each for each in members if isinstance(each, Assign) and each.target.is_field]
        methods = [each for each in members if isinstance(each, Function) and not each.is_static]
        inside = {*starts, *methods}
        if starts:
            methods = _with_starts(methods, starts)
        definition = replace(node, body=Block(node.body.span, list(methods)))
        return [definition, *(member for member in members if member not in inside)]

    def _with_input_as_one_step(self, statements: list[Node]) -> list[Node]:
        """Join the steps of reading a value.

        Prompting, reading and converting are one step, on one line or on three.
        """
        merged: list[Node] = []
        for statement in statements:
            if merged and (whole := self._converted_at_once(merged[-1], statement)):
                merged.pop()
                statement = whole
            if merged and _is_prompt(merged[-1]) and _is_read(statement):
                merged.pop()
            merged.append(statement)
        return merged

    def _converted_at_once(self, earlier: Node, later: Node) -> Node | None:
        """`n = int(input())` for `text = input()` and `n = int(text)`, if that is all it is for."""
        name = _read_then_converted(earlier, later)
        if not (name and name in self._only_converted):
            return None
        assert isinstance(earlier, Assign)
        assert isinstance(later, Assign)
        assert isinstance(later.value, Call)
        return replace(later, value=replace(later.value, arguments=[earlier.value]))

    @cached_property
    def _only_converted(self) -> set[str]:
        uses = Counter[str]()
        conversions = Counter[str | None]()
        for node in self._program.walk():
            if isinstance(node, Name):
                uses[node.name] += 1
            elif isinstance(node, Block):
                conversions.update(
                    _read_then_converted(*pair) for pair in pairwise(node.statements)
                )
        return {name for name, count in uses.items() if count == 2 * conversions[name]}


def _read_then_converted(earlier: Node, later: Node) -> str | None:
    match earlier, later:
        case (
            Assign(target=Name() as text, value=Call(label="input()")),
            Assign(value=Call(receiver=None, arguments=[argument])),
        ) if argument.same_as(text):
            return text.name
    return None


def _with_starts(methods: list[Function], starts: list[Assign]) -> list[Function]:
    span = starts[0].span
    made_up = Function(span, Block(span, []), CONSTRUCTOR, Parameters(span, []))
    old = next((method for method in methods if method.name == CONSTRUCTOR), made_up)
    new = replace(old, body=Block(old.body.span, [*starts, *old.body.statements]))
    return [new, *(method for method in methods if method is not old)]


def _without_main(statements: list[Node]) -> list[Node]:
    """The statements without a `main` around them.

    A script is the same with or without a `main` and the guard that calls it.
    """
    inlined: list[Node] = []
    for node in statements:
        if isinstance(node, Function) and node.name == "main":
            steps = node.body.statements
            inlined += steps[:-1] if steps and isinstance(steps[-1], Return) else steps
        elif isinstance(node, If) and any(part.word == "__name__" for part in node.test.glance()):
            inlined += node.body.statements
        else:
            inlined.append(node)
    return [node for node in inlined if not (isinstance(node, Call) and node.name == "main")]


def _plain_print(call: Call) -> Call:
    """A print of its values alone.

    Only the values shown matter, and not how they are glued to the words around them.
    """
    pieces = [piece for argument in call.arguments for piece in _pieces(argument)]
    values = [piece for piece in pieces if not piece.is_literal(Sort.STR)]
    words = "".join(piece.word for piece in pieces if piece.is_literal(Sort.STR))
    return replace(call, arguments=values or [string(call.span, words)])


def _pieces(node: Node) -> list[Node]:
    if isinstance(node, Keyword):
        return []
    is_concatenation = node.is_operation(Operator.ADD) and node.type.sort is Sort.STR
    is_glue = is_concatenation or isinstance(node, Format) or node.calls_function("str")
    if isinstance(node, Format) and _WIDTH_OR_PRECISION.search(node.template.text):
        is_glue = False
    return [piece for child in node.children for piece in _pieces(child)] if is_glue else [node]


def _plain_test(test: Node) -> Node:
    """The many ways to ask whether something is there, is empty or is true, as one."""
    if not isinstance(test, Operation):
        return test
    match test.operator, test.operands:
        case Operator.AND | Operator.OR, operands:
            return replace(test, operands=[_plain_test(operand) for operand in operands])
        case Operator.NOT, [operand]:
            return _negated(test, _plain_test(operand))
        case Operator.EQUAL | Operator.NOT_EQUAL, [
            value,
            Literal(type=Type(sort=Sort.BOOL | Sort.NONE)) as literal,
        ]:
            holds = (literal.text == "true") == (test.operator is Operator.EQUAL)
            return value if holds else _negated(test, value)
        case Operator.EQUAL | Operator.NOT_EQUAL, [Call(label="len()", arguments=[value]), zero]:
            if whole_number(zero) == 0:
                return _negated(test, value) if test.operator is Operator.EQUAL else value
        case Operator.LESS, [zero, Call(label="len()", arguments=[value])]:
            return value if whole_number(zero) == 0 else test
    return test


def _negated(origin: Node, test: Node) -> Node:
    match test:
        case Operation(operator=Operator.NOT, operands=[operand]):
            return operand
        case Operation(operator=Operator.EQUAL):
            return replace(test, operator=Operator.NOT_EQUAL)
    return operation(origin.span, Operator.NOT, test)


def _plain_if(node: If) -> Node:
    match node.clauses:
        case [*earlier, Else(body=Block(statements=[If() as inner]))]:
            branch = ElseIf(inner.span, inner.body, inner.test)
            node.clauses = [*earlier, branch, *inner.clauses]
    # An `if` that only passes its test on, as true or false, is that test.
    match node.body.statements, node.clauses:
        case [yes], [Else(body=Block(statements=[no]))] if node.test.type.sort is Sort.BOOL:
            match yes, no:
                case Return(value=Literal(text="true")), Return(value=Literal(text="false")):
                    return Return(node.span, node.test)
                case Assign(value=Literal(text="true")), Assign(value=Literal(text="false")):
                    if yes.target.same_as(no.target):
                        return Assign(node.span, yes.target, node.test)
    return node


def _is_prompt(statement: Node) -> bool:
    return statement.calls_function("print") and all(
        isinstance(c, Literal) for c in statement.children
    )


def _is_read(statement: Node) -> bool:
    return isinstance(statement, Assign) and reads_input(statement)


def reads_input(node: Node) -> bool:
    return any(part.calls_function("input") for part in node.glance())
