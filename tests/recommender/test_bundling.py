from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from recommender.bundling import Clustering, Order, Shape, shape_of_bundles, shape_of_course

SCORES = [[0, 0.8, 0.9, 0.1], [0.8, 0, 0.7, 0.1], [0.9, 0.7, 0, 0.1], [0.1, 0.1, 0.1, 0]]
ONE_EXAMPLE = Shape()


def groups(scores, is_example, shape=ONE_EXAMPLE, asked=None, **options):
    clustering = Clustering(sparse.csr_array(scores), np.array(is_example), 0.5, shape, **options)
    return sorted(sorted(each.rows) for each in clustering.clusters(asked or range(len(scores))))


def test_the_shape_decides_whether_examples_meet_and_a_stranger_stays_out():
    assert groups(SCORES, [True, False, True, False]) == [[0, 1]]
    assert groups(SCORES, [True, False, True, False], Shape(most_examples=2)) == [[0, 1, 2]]


def test_nothing_is_brought_forward_to_before_it_is_ready():
    order = Order(steps=np.array([0, 0, 3, 0]), ready_at=np.array([0, 0, 2, 0]))
    assert groups(SCORES, [True, False, False, False], order=order) == [[0, 1]]


def most_similar_pair_first(scores, is_example):
    clusters = [[row] for row in range(len(scores))]
    while True:
        links = [
            (np.mean([scores[pair] for pair in product(a, b)]), a, b)
            for a, b in combinations(clusters, 2)
            if len(a + b) <= 4 and sum(is_example[row] for row in a + b) <= 1
        ]
        if not links or max(links)[0] < 0.5:
            return sorted(sorted(each) for each in clusters if len(each) > 1)
        _, a, b = max(links)
        clusters = [each for each in clusters if each not in (a, b)] + [a + b]


@given(st.lists(st.booleans(), min_size=2, max_size=14), st.integers(0, 99))
def test_asking_in_any_order_gives_what_merging_the_best_pair_first_gives(is_example, seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((len(is_example),) * 2), 1)
    scores, asked = upper + upper.T, rng.permutation(len(is_example)).tolist()
    assert groups(scores, is_example, asked=asked) == most_similar_pair_first(scores, is_example)


def test_the_shape_follows_the_course_and_then_its_bundles():
    graph = sparse.csr_array(SCORES)
    assert shape_of_course(graph, np.array([True, False, False, False])) == Shape()
    assert shape_of_course(graph, np.array([True, False, True, False])).most_examples == 3
    assert not shape_of_course(graph, np.ones(4, bool)).has_both_kinds
    bundles, kinds = [(n, n + 1, n + 2) for n in range(0, 15, 3)], np.arange(15) % 3 < 2
    assert shape_of_bundles(bundles[:4], kinds) is None
    assert shape_of_bundles(bundles, kinds) == Shape(most_examples=2)
