"""Predicates for rules, about what a program does with its variables and where it can get to."""

import builtins
import re

from recommender.kcs.outline import Outline, key_of_name, name_of
from recommender.syntax.symbols import Binding, Callee, Sort, Symbol
from recommender.syntax.tree import (
    ORDERINGS,
    Assign,
    Attribute,
    Block,
    Call,
    Command,
    Compound,
    Effect,
    Else,
    ForEach,
    Format,
    Function,
    If,
    Index,
    Name,
    Node,
    Operator,
    Return,
    Try,
    While,
    With,
)

_CONVERSION = re.compile(r"%[-+ #0]*\d*(?:\.\d+)?[lhzL]*([a-zA-Z%])")
_UNFIT_FOR = {"d": Sort.FLOAT, "i": Sort.FLOAT, "f": Sort.INT}
_MOST_USES = 50
_MOST_STEPS = 100


def _parent_of(node: Node, outline: Outline) -> Node:
    return outline.nodes[outline.parents[outline.position[node]]]


def _uses_of(name: Name, outline: Outline) -> list[Node]:
    namesakes = (outline.nodes[at] for at in outline.by_key[key_of_name(name.name)][:_MOST_USES])
    return [each for each in namesakes if getattr(each, "symbol", None) is name.symbol]


def is_a_statement(node: Node, outline: Outline) -> bool:
    parent = _parent_of(node, outline)
    return isinstance(parent, Compound) and outline.position[node] > outline.position[parent.body]


def is_in_a_loop(node: Node, outline: Outline) -> bool:
    at = outline.position[node]
    while at := outline.parents[at]:
        if outline.kinds[at] in ("for", "while"):
            return True
    return False


def is_unbound(node: Node, _: Outline) -> bool:
    return isinstance(node, Name) and bool(node.symbol and node.symbol.binding is Binding.LIBRARY)


def lacks_its_module(node: Node, outline: Outline) -> bool:
    """Whether a name from Python's `math` is used, though nothing has imported it."""
    is_library_call = isinstance(node, Call) and node.callee is Callee.LIBRARY
    if not (is_unbound(node, outline) or is_library_call or isinstance(node, Attribute)):
        return False
    source = outline.program.source
    prefix = source[node.span.start : node.span.end].partition(name_of(node).encode())[0]
    imported = rb"import\b.*\bmath\b" if prefix == b"math." else rb"from \S+ import"
    return prefix in (b"", b"math.") and not re.search(imported, source)


def is_an_unread_parameter(node: Node, outline: Outline) -> bool:
    """Whether nothing but the function's header has mentioned this parameter so far."""
    if not (isinstance(node, Name) and node.symbol and node.symbol.binding is Binding.PARAMETER):
        return False
    return _uses_of(node, outline)[1:2] == [node]


def is_undefined(node: Node, outline: Outline) -> bool:
    """A library's constants and classes have capitals, and Python's built-ins are known."""
    if not (isinstance(node, Name) and node.symbol and is_unbound(node, outline)):
        return False
    is_plain = node.symbol.name == node.name and node.type.sort is Sort.UNKNOWN
    may_be_imported = re.search(
        rb"import (\*|static)|using |extends |#include \"", outline.program.source
    )
    is_known = hasattr(builtins, node.name) or not node.name[:1].islower()
    return is_plain and not (may_be_imported or is_known)


def has_no_value_yet(node: Node, outline: Outline) -> bool:
    """Whether this is where a function's own variable is first mentioned."""
    if not (isinstance(node, Name) and node.symbol and node.symbol.binding is Binding.LOCAL):
        return False
    return _uses_of(node, outline)[:1] == [node]


def _leaves(node: Node) -> bool:
    """Whether no path through a statement goes on to the next one."""
    if isinstance(node, Block):
        return any(map(_leaves, node.statements))
    if isinstance(node, If):
        branches = [node.body, *(clause.body for clause in node.clauses)]
        has_an_else = any(isinstance(clause, Else) for clause in node.clauses)
        return has_an_else and all(map(_leaves, branches))
    is_raised = isinstance(node, Command) and node.effect is Effect.RAISE
    return is_raised or isinstance(node, Return)


def _step_before(node: Node, outline: Outline) -> Node | None:
    parent = _parent_of(node, outline)
    statements = parent.body.statements[:_MOST_STEPS] if isinstance(parent, Compound) else []
    return statements[statements.index(node) - 1] if node in statements[1:] else None


def is_unreachable(node: Node, outline: Outline) -> bool:
    return isinstance(_step_before(node, outline), Return)


def undoes_the_step_before(node: Node, outline: Outline) -> bool:
    before = _step_before(node, outline)
    if not (isinstance(node, Assign) and isinstance(before, Assign)):
        return False
    return node.target.same_as(before.value) and node.value.same_as(before.target)


def uses_what_was_just_freed(node: Node, outline: Outline) -> bool:
    before = _step_before(node, outline)
    if not (isinstance(before, Command) and before.effect is Effect.DELETE and before.operands):
        return False
    owners = (each.owner for each in node.glance() if isinstance(each, Index | Attribute))
    return any(map(before.operands[0].same_as, owners))


def is_a_last_step(node: Node, outline: Outline) -> bool:
    """Whether it is a statement that nothing follows in its function."""
    at = outline.position[node]
    return is_a_statement(node, outline) and outline.ends[at] == outline.ends[outline.functions[at]]


def has_an_empty_body(node: Node, outline: Outline) -> bool:
    """Whether a semicolon follows its header. An empty loop may be meant, if no block follows."""
    if not isinstance(node, If | ForEach) or node.body.statements:
        return False
    ending = outline.program.source[node.span.end - 1 : node.span.end + 80]
    return bool(re.match(rb";" if isinstance(node, If) else rb";\s*\{", ending))


def ends_the_first_round(node: Node, outline: Outline) -> bool:
    """Whether it is the last `return` of a loop that returns in its first round, come what may."""
    at = outline.position[node]
    end = outline.ends[at]
    while (at := outline.parents[at]) and outline.ends[at] == end:
        loop = outline.nodes[at]
        if isinstance(loop, ForEach | While):
            effects = {each.effect for each in loop.body.walk() if isinstance(each, Command)}
            return _leaves(loop.body) and effects.isdisjoint({Effect.CONTINUE, Effect.BREAK})
    return False


def runs_off_the_end(node: Node, outline: Outline) -> bool:
    """Whether it is the last statement of a function that owes a result, and may give none.

    Where no type is declared, that is certain only of one that can say yes and never no.
    """
    function = _parent_of(node, outline)
    if not (isinstance(function, Function) and function.body.statements[-1:] == [node]):
        return False
    if _leaves(function.body) or isinstance(node, While | Try | With) or node.spelled == "switch":
        return False
    returns = (each for each in function.body.walk() if isinstance(each, Return))
    results = {(each.value.label, each.value.word) for each in returns if each.value}
    is_declared = function.returns not in ("", "void", "None")
    return bool(results) and (is_declared or results == {("bool", "true")})


def never_changes(node: Node, _: Outline) -> bool:
    """Whether nothing in a `while` loop can end it."""
    if not isinstance(node, While):
        return False
    tested = [each for each in node.test.walk() if isinstance(each, Name)]
    is_plain = not any(isinstance(each, Call | Assign) for each in node.test.walk())
    if not (is_plain and tested) or any(each.is_field for each in tested):
        return False
    symbols = {each.symbol for each in tested}
    return not any(_may_end(each, symbols) for each in node.body.walk())


def _may_end(node: Node, tested: set[Symbol | None]) -> bool:
    if isinstance(node, Return | Command) or (isinstance(node, Call) and node.name != "print"):
        return True
    targets = node.target.walk() if isinstance(node, Assign | ForEach) else ()
    return any(isinstance(each, Name) and each.symbol in tested for each in targets)


def has_an_unfit_format(node: Node, _: Outline) -> bool:
    if not isinstance(node, Format):
        return False
    conversions = [each for each in _CONVERSION.findall(node.template.text) if each != "%"]
    return any(
        _UNFIT_FOR.get(conversion) is value.type.sort
        or (value.is_operation(Operator.ADDRESS) and conversion in "difc")
        for conversion, value in zip(conversions, node.values, strict=False)
    )


def repeats_a_test(node: Node, _: Outline) -> bool:
    """Whether a later branch of a chain can never be taken, since an earlier test covers it."""
    if not isinstance(node, If):
        return False
    tests = [node.test, *(each.test for each in node.clauses[:20] if not isinstance(each, Else))]
    return any(_covers(one, other) for at, one in enumerate(tests) for other in tests[at + 1 :])


def _covers(test: Node, later: Node) -> bool:
    if not (test.is_operation(*ORDERINGS) and later.is_operation(*ORDERINGS)):
        return test.same_as(later) and not any(isinstance(each, Call) for each in test.walk())
    (low, high), (later_low, later_high) = test.children, later.children
    if high.same_as(later_high):
        return _is_below(low, later_low)
    return low.same_as(later_low) and _is_below(later_high, high)


def _is_below(one: Node, other: Node) -> bool:
    try:
        are_numbers = all(each.is_literal(Sort.INT, Sort.FLOAT) for each in (one, other))
        return are_numbers and float(one.word) < float(other.word)
    except ValueError:
        return False


PREDICATES = {
    each.__name__: each
    for each in (
        ends_the_first_round,
        has_an_empty_body,
        has_an_unfit_format,
        has_no_value_yet,
        is_a_last_step,
        is_a_statement,
        is_an_unread_parameter,
        is_in_a_loop,
        is_unbound,
        is_undefined,
        is_unreachable,
        lacks_its_module,
        never_changes,
        repeats_a_test,
        runs_off_the_end,
        undoes_the_step_before,
        uses_what_was_just_freed,
    )
}
