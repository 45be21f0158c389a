import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.syntax import LANGUAGES, UnreadableCode, error_line, parse
from recommender.syntax.source import split_lines
from tests.recommender.strategies import soup


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x += 1", "x = x + 1"),
        ("y = a > b", "y = b < a"),
        ("y = a < b < c", "y = a < b and b < c"),
        ("if a:\n x()\nelif b:\n y()", "if a:\n x()\nelse:\n if b:\n  y()"),
        ("for i in range(n): f(i)", "for i in xrange(0, n): f(i)"),
        ("print('Sum:', s)", "print 'It is ' + str(s)"),
        ("print(f'{s} in all')", "print('%d' % s)"),
        ("n = int(input('n?'))", "print('n?')\ntext = input()\nn = int(text)"),
        ("x = 1", "def main():\n x = 1\nif __name__ == '__main__':\n main()"),
        ("if a:\n    b = 1", "    if\u00a0a:\r\n    \tb = 1"),
    ],
)
def test_equivalent_python_has_one_form(one, other):
    assert parse(one, "python").same_as(parse(other, "python"))


def test_different_logic_keeps_its_difference():
    assert not parse("y = a < b", "python").same_as(parse("y = a > b", "python"))


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("x = 1\nif x:\nprint(x)", 3),
        ("x = 1\ny = (2 +\n", 2),
        ("print 'old'", None),
        ("type Pair[T] = tuple[T, T]", None),
    ],
)
def test_a_syntax_error_is_found_on_its_line(code, line):
    assert error_line(code, "python") == line


@pytest.mark.parametrize(
    "code",
    [
        "".join(f"{' ' * depth}if x:\n" for depth in range(400)),
        "x = " + "(" * 1000 + ")" * 1000,
        "x = " + " + ".join(["1"] * 1000),
        "x = 1\n" * 20_000,
    ],
    ids=["indents", "brackets", "chain", "length"],
)
def test_code_past_a_limit_is_refused(code):
    with pytest.raises(UnreadableCode):
        parse(code, "python")


@settings(max_examples=300)
@given(soup | st.text(), st.sampled_from(list(LANGUAGES)))
def test_any_text_gives_a_tree_that_stays_within_its_lines(code, language):
    last = len(split_lines(code))
    for statement in parse(code, language).body:
        assert all(1 <= node.first_line <= node.last_line <= last for node in statement.walk())


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("0<(" * 40 + "x" + ")<1" * 40, "python"),
        ("a[" * 40 + "i" + "]++" * 40 + ";", "java"),
        ("int[] a = new int" + "[1]" * 600 + ";", "java"),
    ],
    ids=["comparisons", "increments", "dimensions"],
)
def test_rewriting_cannot_blow_a_small_program_up(code, language):
    assert len(list(parse(code, language).walk())) < 2000
