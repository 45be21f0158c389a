"""Rules: written once for every language, written from marked lines, and discovered."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.kcs.discovering import discover, discovered_in
from recommender.kcs.outline import Outline
from recommender.kcs.rules import Rule
from recommender.kcs.tagging import lines_shown_by, tags_of
from recommender.kcs.writing import rule_for
from recommender.model import Document
from recommender.syntax import parse
from tests.programs import DOCUMENTS

SUMS = {
    "python": "t = 0\nfor x in xs:\n    if x > 0:\n        t += x",
    "java": "int t = 0;\nfor (int x : xs)\n  if (x > 0)\n    t += x;",
    "c": "int f() { int t = 0;\nfor (int i = 0; i < 9; i++)\n  if (xs[i] > 0)\n    t += xs[i]; }",
    "cpp": "int f() { int t = 0;\nfor (int x : xs)\n  if (x > 0)\n    t = x + t; }",
    "javascript": "let t = 0;\nfor (const x of xs)\n  if (x > 0)\n    t += x;",
}


def found(rule, code, language="python"):
    return lines_shown_by(Rule(rule), Outline(parse(code, language)))


@pytest.mark.parametrize("language", SUMS)
def test_one_rule_serves_every_language_and_code_shows_every_kc_that_it_has(language):
    tags = tags_of(parse(SUMS[language], language))
    assert (tags["TOTAL"], tags["GUARD"], tags["SUM_SOME"]) == ([(2, 4)], [(3,)], [(2, 3, 4)])
    assert "ACCUMULATOR" in tags


@pytest.mark.parametrize(
    ("rule", "code", "lines"),
    [
        ("X = X + 1", "a = a + 1\nb = a + 1", [(1,)]),
        ("A * B", "y = x * x\nz = x * y", [(2,)]),
        ("A = 0\nA = 1", "a = 1\na = 0", []),
        ("A = 0\nA = 1", "a = 0\ndef f():\n    a = 1", []),
        ("_.append(...)\nwith lacking:\n    _.pop()", "a.append(1)\na.pop()", []),
        ("sum(_)", "def sum(a): pass\nsum(b)", []),
    ],
)
def test_what_a_rule_means(rule, code, lines):
    assert found(rule, code) == lines


def test_a_library_that_no_rule_names_is_a_kc_under_its_own_name():
    tags = tags_of(parse("import numpy as np\nimport math\nx = 1\nnp.zeros(math.e)", "python"))
    assert {key: lines for key, lines in tags.items() if "LIB_" in key} == {"LIB_NUMPY": [(4,)]}


@given(st.sampled_from(DOCUMENTS), st.sets(st.integers(1, 6), min_size=1))
def test_a_rule_from_marked_lines_finds_its_own_program(document, lines):
    if rule := rule_for(document.tree, lines):
        assert found(rule, document.code, document.language)


def test_a_rule_from_input_does_not_find_arithmetic():
    rule = rule_for(parse("side = float(input('Side? '))  # ask", "python"), {1})
    assert rule == "A = float(input(_))"
    assert found(rule, "area = side ** 2\nw = float(input('W'))") == [(2,)]


def test_a_step_that_several_programs_have_is_discovered():
    programs = [
        Document(f"v{n} = bank.account(v).charge({n + 3})\nw = a.f{n}().g()") for n in range(5)
    ]
    steps = [each.features.uncovered for each in programs]
    discovered = discover(steps)

    assert list(discovered.values()) == ["A = B.account(C).charge(_)"]
    assert list(discovered_in(steps[0], discovered).values()) == [[(1,)]]
