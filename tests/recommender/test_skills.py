import pytest

from recommender.patterns.fine import fine_kcs
from recommender.patterns.skills import Skill
from recommender.syntax import parse
from tests import programs


@pytest.mark.parametrize(
    ("code", "skill", "lines"),
    [
        (programs.TOTAL, Skill.TOTAL, {1, 3}),
        (programs.TALLEST, Skill.BEST, {1, 3, 4}),
        (programs.ECHO, Skill.SENTINEL_LOOP, {2}),
        (programs.FACTORIAL, Skill.RECURSION, {4}),
        ("n = 0\nfor x in xs:\n if x % 2 == 0:\n  n += 1", Skill.COUNT, {4}),
        ("seen = False\nfor x in xs:\n if x:\n  seen = True", Skill.FLAG, {1, 4}),
        ("t = a\na = b\nb = t", Skill.SWAP, {1, 2, 3}),
        ("y = a + b", Skill.TOTAL, set()),
    ],
)
def test_a_skill_is_found_on_its_lines(code, skill, lines):
    found = [kc for kc in fine_kcs(parse(code, "python")) if kc.skill is skill]
    assert {line for kc in found for line in kc.lines} == lines
