"""One suite over every language."""

import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.patterns.fine import fine_patterns
from recommender.syntax import LANGUAGES, error_line, likely_language, parse
from recommender.syntax.tree import IMPLIED, Block, Name, Other, Program
from tests.recommender.twins import TWINS

PROGRAMS = [(name, language) for name, twins in TWINS.items() for language in twins]
each_program = pytest.mark.parametrize(("name", "language"), PROGRAMS)
ONLY_BRACKETS = re.compile(r"[\s{}();]*")
# A letter alone, and not one in a string or a header's name.
FREE_NAME = re.compile(r"""(?<![\w%'.])[a-z](?![\w'])""")


def patterns(code, language):
    return sorted((kc.family, kc.pattern) for kc in fine_patterns(parse(code, language)))


def test_every_language_has_twins():
    assert {language for _, language in PROGRAMS} == set(LANGUAGES)


@each_program
def test_twins_have_the_same_patterns(name, language):
    code = TWINS[name][language]
    assert patterns(code, language) == patterns(TWINS[name]["python"], "python")
    assert not any(isinstance(node, Other) for node in parse(code, language).walk())


@each_program
def test_a_program_is_recognised_and_has_no_error(name, language):
    code = TWINS[name][language]
    assert likely_language(code) == language
    assert error_line(code, language) is None


@each_program
def test_every_line_of_code_belongs_to_a_node(name, language):
    code = TWINS[name][language]
    nodes = [n for n in parse(code, language).walk() if not isinstance(n, Block | Program)]
    covered = {line for node in nodes for line in node.own_lines}
    lines = enumerate(code.split("\n"), 1)
    assert {number for number, line in lines if not ONLY_BRACKETS.fullmatch(line)} <= covered


@each_program
def test_a_name_is_where_the_tree_says(name, language):
    program = parse(TWINS[name][language], language)
    names = [node for node in program.walk() if isinstance(node, Name) and node.spelled != IMPLIED]
    assert names
    for node in names:
        assert node.span.first_line == 1 + program.source.count(b"\n", 0, node.span.start)
        # A switch's subject is repeated at each of its cases.
        assert node.name in program.excerpt(node) or name == "switch"


@given(st.sampled_from(PROGRAMS), st.permutations(string.ascii_lowercase), st.randoms())
def test_renaming_and_reformatting_change_nothing(program, letters, rng):
    name, language = program
    code = TWINS[name][language]
    renamed = FREE_NAME.sub(lambda found: f"my_{letters[ord(found[0]) - ord('a')]}", code)
    comment = f"  {LANGUAGES[language].line_comment} if (x) {{"
    lines = [
        re.sub(r"^ +", lambda indent: indent[0] * 3, line).replace(" = ", rng.choice(["=", "  = "]))
        + rng.choice(["", "\n", " ", comment])
        for line in renamed.split("\n")
    ]
    assert patterns(rng.choice(["\n", "\r\n"]).join(lines), language) == patterns(code, language)


def test_a_do_while_is_marked_at_its_head_alone():
    (loop,) = parse("do {\n n--;\n m++;\n} while (n > 0);", "java").body.statements
    assert list(loop.own_lines) == [1]
