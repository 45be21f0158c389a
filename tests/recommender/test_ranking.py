from itertools import islice
from pathlib import Path

import django
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.corpus import rows_in
from recommender.methods import train
from recommender.model import Document
from recommender.ranking import NEIGHBOURS, Index, best
from recommender.vectors import Vector

vectors = st.dictionaries(st.integers(0, 12), st.floats(0.125, 1), max_size=6).map(Vector.of)


@given(st.lists(vectors, min_size=1, max_size=12), vectors)
def test_the_index_agrees_with_plain_dot_products(rows, query):
    assert Index(rows).scores(query) == pytest.approx([query.dot(row) for row in rows], abs=1e-5)


@given(vectors)
def test_a_vector_survives_storage(vector):
    again = Vector.from_bytes(vector.to_bytes())
    assert (list(again.ids), list(again.weights)) == (list(vector.ids), list(vector.weights))


def test_the_neighbour_graph_stays_sparse_where_everything_is_alike():
    rng = np.random.default_rng(0)
    graph = Index([Vector.of(dict(enumerate(rng.random(5)))) for _ in range(500)]).graph
    assert 0 < graph.nnz <= 2 * 500 * (NEIGHBOURS + 1)


def test_only_allowed_rows_that_share_something_are_ranked():
    scores, allowed = np.array([0.5, 0, 0.9, 0.5, 1]), np.array([1, 1, 1, 1, 0], bool)
    assert best(scores, allowed, 10) == [2, 0, 3]


def test_approximate_neighbours_find_nearly_all_of_the_exact_first_ten(monkeypatch):
    """A tenth of the rows hold each dimension, as they do in a course of over 10,000."""
    monkeypatch.setattr("recommender.ranking._HOLDERS_PER_DIMENSION", 0)
    paths = sorted(Path(django.__file__).parent.glob("*/*.py"))
    documents = [Document(row["code"]) for row in islice(rows_in(paths, "python"), 1_000)]
    model = train(documents)
    index = Index([model.vector(document) for document in documents])
    found = []
    for row in range(len(index)):
        exact = index.scores_of(row)
        exact[row] = 0
        neighbours = index.graph[[row]].data
        found.append(min(10, np.count_nonzero(neighbours >= np.sort(exact)[-10] - 1e-5)))
    assert np.mean(found) >= 9.8
