from collections import Counter

import numpy as np
import pytest
from minisom import MiniSom

from kcportal.server.demo import demo_items
from recommender.curriculum.coverage import MOST_COLUMNS, map_columns
from recommender.curriculum.som import as_vectors
from recommender.curriculum.training import PAPER_SHAPE, default_map, paper_map
from recommender.kcs.tagging import tags_of
from recommender.kcs.vocabulary import vocabulary
from recommender.syntax import parse

DEMO_TAGS = [tags_of(parse(item.fields.get("code", ""), "python")) for item in demo_items()]
COLUMNS = map_columns(Counter(key for tags in DEMO_TAGS for key in tags))
DEMO = as_vectors(DEMO_TAGS, COLUMNS)


def vectors_of(codes):
    return as_vectors((tags_of(parse(code, "python")) for code in codes), COLUMNS)


def test_the_columns_are_the_commonest_kcs_with_the_most_telling_first():
    keys = list(vocabulary())
    programs = Counter({key: count for count, key in enumerate(keys, 1)})
    assert set(map_columns(programs)) == set(keys[-MOST_COLUMNS:])
    assert map_columns(Counter(LOOP=9, ACCUMULATOR=5, TOTAL=5)) == ["TOTAL", "ACCUMULATOR", "LOOP"]


@pytest.mark.parametrize("shape", [None, PAPER_SHAPE])
def test_the_default_beats_the_papers_pass_on_both_errors(shape):
    som = default_map(DEMO, 0, shape)
    ours, theirs = som.errors(DEMO), paper_map(DEMO, 0, som.shape).errors(DEMO)
    assert ours.quantization < theirs.quantization
    assert ours.topographic < theirs.topographic or ours.topographic == 0
    assert np.array_equal(som.weights, default_map(DEMO, 0, shape).weights)


def test_the_errors_are_those_that_minisom_reports():
    som, reference = paper_map(DEMO, 1), MiniSom(*PAPER_SHAPE, len(COLUMNS))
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
