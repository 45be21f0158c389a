"""Code that is no solution: stubs, tests, and what does not parse."""

import re

from kcportal.common.errors import Refused
from kcportal.courses.activities import check_code
from recommender.syntax import parse
from recommender.syntax.tree import (
    CONSTRUCTOR,
    Call,
    Class,
    Command,
    Effect,
    Function,
    Inert,
    Literal,
    Node,
    Return,
)

TO_DO = re.compile(
    r"\bTO ?DO\b|\bFIXME\b|implement me"
    r"|(your|write|insert|add|put|solution|code)[\w ]{0,30} here\b",
    re.IGNORECASE,
)
_MAY_BE_EMPTY = re.compile(r"\bpass\b|\.\.\.|NotImplemented|Unsupported|\{\s*\}|\"\"\"|implement")
_TEST = re.compile(
    r"^[ \t]*(import|from) (unittest|pytest|nose|org\.junit|static org\.junit)|\A\s*assert\b"
    r"|#include [<\"].*(gtest|catch|doctest|unity)|^[ \t]*(describe|it|test)\(['\"]",
    re.MULTILINE,
)


def is_test_code(code: str) -> bool:
    return bool(_TEST.search(code))


def is_broken(code: str, language: str) -> bool:
    try:
        return bool(check_code(code, language))
    except Refused:
        return True


def is_stub(code: str, language: str) -> bool:
    """Whether it leaves the work to its reader: its functions are empty, or it has no code."""
    if not (TO_DO.search(code) or _MAY_BE_EMPTY.search(code)):
        return False
    try:
        has_error = check_code(code, language)
    except Refused:
        return False
    program = parse(code, language)
    functions = [
        node for node in program.walk() if isinstance(node, Function) and node.name != CONSTRUCTOR
    ]
    if len(functions) > 1:
        functions = [function for function in functions if function.name != "main"]
    if functions:
        return all(_is_placeholder(step) for each in functions for step in each.body.statements)
    steps = [step for step in program.body.statements if not isinstance(step, Class)]
    return bool(TO_DO.search(code)) and not has_error and not any(map(_does_work, steps))


def _is_placeholder(step: Node) -> bool:
    match step:
        case Return(value=value):
            return value is None or isinstance(value, Literal)
        case Command(effect=Effect.RAISE):
            return True
    return isinstance(step, Inert | Literal) or (not step.children and not isinstance(step, Call))


def _does_work(step: Node) -> bool:
    """Whether a statement does real work. Setting up data and printing are what a stub may do."""
    plain = ("assign", "var", "print()", "list", "dict", "pair", "tuple", "raise")
    return not all(isinstance(n, Inert | Literal) or n.label in plain for n in step.walk())
