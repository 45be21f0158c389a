from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.curriculum import findings
from recommender.curriculum.syllabus import NEVER, Syllabus

KEYS = "RECURSION FILES DICTIONARY CLASS EXCEPTIONS SWAP GUARD EITHER_OR CHAIN OUTPUT".split()


def syllabus(*activities):
    """Each is its step, `e`, `c` or `?` for a challenge without a solution, and its KCs."""
    steps, kinds, kcs = zip(*(each.split(maxsplit=2) for each in activities), strict=True)
    shares = 0.2 * np.array([[key in each.split() for key in KEYS] for each in kcs])
    kinds = np.array(kinds)
    return Syllabus(KEYS, shares, np.array(steps, int), kinds == "e", kinds != "?")


def test_a_challenge_is_ready_once_its_prerequisites_are_taught():
    course = syllabus(
        "0 e OUTPUT", "2 e FILES", "3 c FILES", "1 c RECURSION", "1 c SWAP", "3 ? OUTPUT"
    )
    assert course.ready_at.tolist() == [0, 2, 2, NEVER, 1, 3]


def test_a_later_example_covers_only_what_no_earlier_one_does():
    course = syllabus("1 c FILES CLASS RECURSION", "0 e FILES", "2 e FILES CLASS")
    cover = course.cover(0, course.is_example, np.array([1, 0.1, 0.9]))
    assert cover == ({2: ["CLASS"], 1: ["FILES"]}, ["RECURSION"])


@given(st.lists(st.sets(st.sampled_from(KEYS[:6]), min_size=1), min_size=2, max_size=7))
def test_no_smaller_set_of_examples_covers_as_much(sets):
    needed, *shown = sets
    course = syllabus(*(f"0 {'e' if at else 'c'} {' '.join(kcs)}" for at, kcs in enumerate(sets)))
    cover = course.cover(0, course.is_example, np.ones(len(sets)))
    covered = {key for keys in cover.examples.values() for key in keys}
    assert covered == needed & set().union(*shown) == needed - set(cover.uncovered)
    if cover.examples:
        smaller = combinations(shown, len(cover.examples) - 1)
        assert not any(covered <= set().union(*each) for each in smaller)


def test_gaps_are_found_once_for_each_kc():
    course = syllabus("0 c FILES", "0 c FILES", "1 e FILES", "1 e CLASS", "1 e CLASS")
    assert [(f.key, f.rows.tolist()) for f in findings.unprepared(course)] == [("FILES", [0, 1])]
    assert [(f.key, f.rows.tolist()) for f in findings.unpractised(course)] == [("CLASS", [3, 4])]


def test_an_unsolved_challenge_may_be_the_missing_practice():
    assert findings.unpractised(syllabus("0 e CLASS", "0 ? OUTPUT")) == []


def test_five_constructs_at_once_are_a_jump_and_a_topic_on_decisions_is_none():
    decisions, rest = "1 e GUARD EITHER_OR CHAIN SWAP", f"2 e {' '.join(KEYS[:5])}"
    course = syllabus("0 e OUTPUT", decisions, decisions, rest, rest, "3 e OUTPUT")
    assert findings.jumps(course, topics=4) == {2: KEYS[:5]}
