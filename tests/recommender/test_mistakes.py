"""Programs are compared by what they mean."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.learning.submissions import Submission
from recommender.mistakes.alignment import differences
from recommender.mistakes.examiner import UNKNOWN, Examiner, Mistake
from recommender.mistakes.programs import Reading
from tests.programs import TOTAL


def python(body):
    return Submission("def f(a, b):\n    " + body.replace("\n", "\n    "), "python")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('"""Mine."""\nreturn a  # why', '"""Theirs."""\nreturn a'),
        ("return a >= 66", "return 66 <= a"),
        ("return a > 59", "return a >= 60"),
        ("return not a < b", "return a >= b"),
        ("return a * 2 + b + 1", "return 1 + (b + 2 * a)"),
        ("half = a / 2\nreturn half + b", "return a / 2 + b"),
        ("a = a + 11\nreturn a // 12", "return (a + 11) // 12"),
        ("if a == True:\n    return True\nelse:\n    return False", "return a"),
        ("if a:\n    return 1\nelse:\n    return b", "return 1 if a else b"),
        ("t = 0\nfor x in a:\n    t += x\nreturn t", "s = 0\nfor y in a:\n    s = y + s\nreturn s"),
    ],
)
def test_ways_of_saying_the_same_do_not_differ(one, other):
    assert differences(Reading(python(one)).steps, Reading(python(other)).steps) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("return a - b", "return b - a"),
        ("return a + 'x'", "return 'x' + a"),
        ("return a > 0.5", "return a >= 0.5"),
        ("c = a\na = b\nreturn c, a", "a = b\nc = a\nreturn c, a"),
        ("c = input()\nreturn c + c", "return input() + input()"),
    ],
)
def test_what_means_something_else_differs(one, other):
    assert differences(Reading(python(one)).steps, Reading(python(other)).steps)


def test_the_fault_is_found_beside_harmless_differences():
    attempt = python('"""Warm?"""\nif a > 59:\n    return True\nif b:\n    False')
    solution = python('"""Is it warm?"""\nif a >= 60:\n    return True\nif b:\n    return False')
    mistake = Examiner([solution]).mistake_in(attempt, solution)
    assert mistake.suspects[0] in (5, 6)
    assert not {2, 3} & set(mistake.suspects[:1])


def test_a_bare_brace_is_never_a_suspect():
    failing = "int f(int n) {\n if (n > 0)\n {\n  return 1;\n }\n return 2;\n}"
    passing = failing.replace(" return 2;", " if (n == 0) { return 0; }\n return 2;")
    attempt, repair = Submission(failing, "java"), Submission(passing, "java")
    assert not {3, 5, 7} & set(Examiner([repair]).mistake_in(attempt, repair).suspects)


def test_what_solutions_also_do_is_no_fault():
    odd = python("for x in a:\n    return x\nreturn b")
    assert Examiner([]).hint_for(odd).key == "FIRST_ITEM_DECIDES"
    assert Examiner([odd]).hint_for(odd) == Mistake(UNKNOWN)


@given(st.integers(0, len(TOTAL)), st.integers(0, 6), st.text("xn0 =+-<()[]:\n", max_size=4))
def test_any_slip_gets_lines_of_its_own_program(at, length, typed):
    code = TOTAL[:at] + typed + TOTAL[at + length :]
    solution = Submission(TOTAL, "python")
    for repair in (None, solution):
        mistake = Examiner([solution]).mistake_in(Submission(code, "python"), repair)
        assert all(1 <= line <= code.count("\n") + 1 for line in mistake.suspects)
