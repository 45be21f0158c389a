import numpy as np
import pytest
from minisom import MiniSom

from kcportal.server.demo import demo_items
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
