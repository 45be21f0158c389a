import pytest

from recommender.spoilers import Exposed, Secret, Spoiler, names_asked_for
from tests.programs import DISTANCE, TOTAL

VEC = (
    "class Vec {\n  constructor(x) { this.x = x; }\n  plus(o) { return new Vec(this.x + o.x); }\n}"
)


def spoiler(code="", prose="", wording="", solution="", given="", blanks=(), language="python"):
    secret = Secret(wording, solution, given, blanks, language)
    return secret.spoiled_by(Exposed(prose, code, language, is_worked=True))


@pytest.mark.parametrize(
    "text",
    [
        {"code": f"{DISTANCE}print('and more')"},
        {"code": DISTANCE.replace("km", "miles").replace("\n", "  # Why\n")},
        {"code": DISTANCE.replace('"', "'").replace(" = ", "=")},
        {"code": "".join(f"# {line}\n" for line in DISTANCE.splitlines())},
        {"code": "\n".join(reversed(DISTANCE.splitlines()))},
        {"prose": "".join(f"> {line}\n" for line in DISTANCE.splitlines())},
        {"prose": f"As in:\n\n```\n{DISTANCE}```"},
    ],
)
def test_a_solution_is_known_however_it_is_written(text):
    assert spoiler(solution=DISTANCE, **text) == Spoiler.SOLUTION


def test_the_same_idea_in_another_story_spoils_nothing():
    assert spoiler(TOTAL, solution=DISTANCE) is None


def test_starter_code_is_no_secret():
    given = DISTANCE.replace("km = km + leg", "pass")
    assert spoiler(given, solution=DISTANCE, given=given) is None


@pytest.mark.parametrize(
    ("line", "found"), [("km=km+leg  # Add", Spoiler.BLANK), ("km = km + legs", None)]
)
def test_the_very_line_that_is_blanked(line, found):
    given = DISTANCE.replace("km = km + leg", "________")
    assert spoiler(line, solution=DISTANCE, given=given, blanks=(3,)) == found


@pytest.mark.parametrize(
    ("code", "challenge"),
    [
        (
            VEC,
            {"wording": "Write a class `Vec` that represents a vector.", "language": "javascript"},
        ),
        ("def unit(v):\n    return v", {"wording": "Do it.", "given": "def unit(v):\n    pass"}),
        (
            "def later(x):\n    return x",
            {"wording": "`later` is true if…", "solution": "def later(a, b):\n    return b < a"},
        ),
        (
            "int twice(int n)\n{ return 2 * n; }",
            {"wording": "Implement twice(n).", "language": "c"},
        ),
    ],
)
def test_defining_what_is_asked_for(code, challenge):
    assert spoiler(code, **challenge) == Spoiler.NAME


@pytest.mark.parametrize(
    ("statement", "asked", "not_asked"),
    [
        ("Write a function `area` that uses `side`.", "area", "side"),
        ("Use is_prime. Then define find_unit_vector to scale it.", "find_unit_vector", "is_prime"),
        ("Add a method to the `Stack` class, called peek.", "peek", "Stack"),
    ],
)
def test_what_an_answer_only_uses_is_not_asked_for(statement, asked, not_asked):
    names = names_asked_for(statement)
    assert (asked in names, not_asked in names) == (True, False)


TABLE = """
for row in range(0, 13):
    for n in range(0, 13):
        print(str(row) + " x " + str(n) + " is " + str(row * n))
"""
BROKEN_TABLE = """
for row in range(1, 4):
    for n in range(1, 10)
        print(str(row) + " x " str(n) + " is " row * n)
"""


@pytest.mark.parametrize(
    "broken",
    [TABLE.replace("    ", ""), BROKEN_TABLE],
)
def test_the_working_version_of_code_to_fix_is_a_spoiler(broken):
    example = Exposed("", TABLE, "python", is_worked=True)
    assert Secret("Fix the code.", "", broken, (), "python").spoiled_by(example) is Spoiler.STARTER
    assert not Secret("Make it a function.", "", broken, (), "python").spoiled_by(example)


def test_another_draft_of_a_solution_is_known():
    solution = """
low, high = sorted(float(each.strip()) for each in input("Range: ").split(","))
steps = [round(low + (high - low) * at / (count - 1), 2) for at in range(count)]
print(*(f"{step:8.2f}" for step in steps if abs(step) > limit), sep=" | ")
"""
    draft = solution.replace("Range", "Ends").replace(", 2)", ", 3)").replace(" | ", "; ")
    assert spoiler(draft, solution=solution) is Spoiler.SOLUTION
