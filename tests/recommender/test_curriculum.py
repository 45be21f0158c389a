import numpy as np
import pytest
from minisom import MiniSom

from kcportal.server.demo import demo_items
from recommender.curriculum.coverage import Coverage, Program
from recommender.curriculum.som import as_vectors
from recommender.curriculum.training import PAPER_SHAPE, default_map, paper_map
from recommender.patterns.concepts import CONCEPTS, concepts_of
from recommender.syntax import parse


def vectors_of(codes):
    return as_vectors((concepts_of(parse(code, "python")) for code in codes), CONCEPTS)


DEMO = vectors_of(item.fields["code"] for item in demo_items())


@pytest.mark.parametrize("shape", [None, PAPER_SHAPE])
def test_the_default_beats_the_papers_pass_on_both_errors(shape):
    som = default_map(DEMO, 0, shape)
    ours, theirs = som.errors(DEMO), paper_map(DEMO, 0, som.shape).errors(DEMO)
    assert ours.quantization < theirs.quantization
    assert ours.topographic < theirs.topographic or ours.topographic == 0
    assert np.array_equal(som.weights, default_map(DEMO, 0, shape).weights)


def test_the_errors_are_those_that_minisom_reports():
    som, reference = paper_map(DEMO, 1), MiniSom(*PAPER_SHAPE, len(CONCEPTS))
    reference.get_weights()[:] = som.weights
    expected = reference.quantization_error(DEMO), reference.topographic_error(DEMO)
    assert som.errors(DEMO) == pytest.approx(expected)


def test_the_map_grows_only_while_that_pays():
    assert default_map(np.tile(DEMO[:2], (200, 1)), 0).shape == (3, 4)
    assert default_map(np.tile(DEMO, (7, 1)), 0).shape > (6, 8)


def test_three_ways_to_sum_a_list_land_on_three_cells_of_the_papers_grid():
    som = default_map(DEMO, 0, PAPER_SHAPE)
    ways = [
        "xs = [1, 2]\ns = 0\nfor x in xs:\n s += x\nprint(s)",
        "xs = [1, 2]\nprint(sum(xs))",
        "def s(xs):\n if len(xs) == 0:\n  return 0\n return xs[0] + s(xs[1:])\nprint(s([1, 2]))",
    ]
    assert len(set(som.place(vectors_of(ways)))) == 3


LESSONS = [{"If"}, {"If", "Else"}, {"For loop", "If"}, {"For loop", "Indexing", "Else"}]


def course(lessons, *extra):
    pairs = [
        Program(t, kind, frozenset(c)) for t, c in enumerate(lessons) for kind in (True, False)
    ]
    return Coverage([*pairs, *(Program(t, kind, frozenset(c)) for t, kind, c in extra)])


def test_a_sound_course_has_no_findings():
    sound = course(LESSONS)
    assert (
        sound.jumps() == sound.unprepared() == sound.unpractised() == sound.crowds(range(8)) == []
    )
    assert sound.suggested_order() == [0, 1, 2, 3]


def test_planted_faults_are_found():
    leap = {"Recursion", "Lambda", "Sets", "Tuples", "Files", "Slicing"}
    flawed = course(
        [*LESSONS, leap], (0, False, {"Indexing"}), (1, True, {"Sorting"}), *[(0, True, {"If"})] * 6
    )
    assert [(f.topic, set(f.concepts)) for f in flawed.jumps()] == [(4, leap)]
    assert [f[:2] for f in flawed.unprepared()] == [(["Indexing"], [10])]
    assert [f[:2] for f in flawed.unpractised()] == [(["Sorting"], [11])]
    assert [len(f.programs) for f in flawed.crowds([*range(12), *[12] * 6])] == [6]


def test_a_reversed_course_is_put_right():
    growing = [{"If"}, {"If", "Else"}, {"If", "Else", "For loop"}]
    assert course(growing[::-1]).suggested_order() == [2, 1, 0]
