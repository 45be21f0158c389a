"""Code that is no solution: stubs, tests, and what does not parse."""

import re
from collections.abc import Collection

from kcportal.common.errors import Refused
from kcportal.courses.programs import check_code
from recommender.spoilers import defined_names, without_comments
from recommender.syntax import parse
from recommender.syntax.tree import (
    CONSTRUCTOR,
    Assign,
    Call,
    Class,
    Command,
    Compound,
    Declaration,
    Effect,
    Function,
    Inert,
    Literal,
    Node,
    Return,
)

YOUR_CODE_HERE = re.compile(
    r"(your|write|insert|add|put|solution|code)[\w ]{0,30} here\b|implement me", re.IGNORECASE
)
TO_DO = re.compile(rf"\bTO ?DO\b|\bFIXME\b|{YOUR_CODE_HERE.pattern}", re.IGNORECASE)
_MAY_BE_EMPTY = re.compile(r"\bpass\b|\.\.\.|NotImplemented|Unsupported|\{\s*\}|\"\"\"|implement")
_GAP = re.compile(
    r"(?<![\w'\"])_{4,}(?![\w'\"])|raise NotImplementedError\(.\w* ?exercise"
    r"|= (?:\.\.\.|.TODO.)$|^\w+ = *$(?!\n[ \t]+\S)"  # a name that gets no value
    r"|\A(?:class|def) .*:(?:\n[ \t]*#.*)+\s*\Z",  # a body of comments alone
    re.MULTILINE,
)
_TEST = re.compile(
    r"^[ \t]*(import|from) (unittest|pytest|nose|check50|org\.junit|static org\.junit)"
    r"|\A\s*assert\b|#include [<\"].*(gtest|catch|doctest|unity)|^[ \t]*(describe|it|test)\(['\"]"
    r"|\A\s*(run_doctests|\w+\.check)\(.*\)\s*\Z",
    re.MULTILINE,
)


def is_test_code(code: str) -> bool:
    return bool(_TEST.search(code))


def only_tries(code: str, names: Collection[str]) -> bool:
    """Whether code uses one of these functions or classes, and defines none of its own."""
    return not defined_names(code) and any(re.search(rf"\b{name}\(", code) for name in names)


def is_broken(code: str, language: str) -> bool:
    try:
        return bool(check_code(code, language))
    except Refused:
        return True


def is_a_program(code: str, language: str, fewest_nodes: int = 0) -> bool:
    """Whether it parses and does something, which output and a bare expression do not."""
    if is_broken(code, language) or not any(map(str.isalpha, code)):
        return False
    nodes = list(parse(code, language).body.walk())
    acts = any(isinstance(node, Assign | Declaration | Call | Compound) for node in nodes)
    return acts and len(nodes) >= fewest_nodes


def is_stub(code: str, language: str) -> bool:
    """Whether it surely leaves the work to its reader.

    A "your code here" does not show that, since authors write their solutions below it.
    """
    if _GAP.search(code):
        return True
    if not (TO_DO.search(code) or _MAY_BE_EMPTY.search(code)):
        return False
    try:
        has_error = check_code(code, language)
    except Refused:
        return False
    program = parse(code, language)
    marked = [number for number, line in enumerate(code.split("\n"), 1) if TO_DO.search(line)]
    functions = [
        node for node in program.walk() if isinstance(node, Function) and node.name != CONSTRUCTOR
    ]
    if len(functions) > 1:
        functions = [function for function in functions if function.name != "main"]
    if functions:
        # The others are given, if some say that they are to be written.
        to_write = [each for each in functions if any(_holds(each, line) for line in marked)]
        steps = [step for each in to_write or functions for step in each.body.statements]
        return all(map(_is_placeholder, steps))
    if not marked or has_error:
        return False
    steps = [step for step in program.body.statements if not isinstance(step, Class)]
    return all(
        _sets_up(step) if step.span.last_line < marked[0] else _is_placeholder(step)
        for step in steps
    )


def has_code(text: str, language: str) -> bool:
    return bool(without_comments(text, language).strip())


def _holds(function: Function, line: int) -> bool:
    return function.span.first_line <= line <= function.span.last_line


def _is_placeholder(step: Node) -> bool:
    match step:
        case Return(value=value):
            return value is None or isinstance(value, Literal)
        case Command(effect=Effect.RAISE):
            return True
    return isinstance(step, Inert | Literal) or (not step.children and not isinstance(step, Call))


def _sets_up(step: Node) -> bool:
    """Whether a statement only gives a name to some data."""
    plain = ("assign", "var", "list", "dict", "pair", "tuple")
    return all(
        isinstance(n, Inert | Literal | Declaration) or n.label in plain for n in step.walk()
    )
