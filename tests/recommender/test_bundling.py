import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from recommender.bundling import MAX_MEMBERS, agglomerate, cut, natural_cut


def groups(scores, is_example):
    graph = sparse.csr_array(scores)
    merges = cut(agglomerate(graph, is_example), natural_cut(graph))
    return sorted(sorted(merge.left + merge.right) for merge in merges)


def test_examples_stay_apart_and_a_stranger_stays_out():
    scores = [[0, 0.8, 0.9, 0.1], [0.8, 0, 0.7, 0.1], [0.9, 0.7, 0, 0.1], [0.1, 0.1, 0.1, 0]]
    assert groups(scores, [True, False, True, False]) == [[0, 1]]
    assert groups(scores, [True] * 4) == [[0, 1, 2]]


@given(st.lists(st.booleans(), min_size=2, max_size=20), st.integers(0, 99))
def test_proposals_are_small_and_disjoint(is_example, seed):
    scores = np.triu(np.random.default_rng(seed).random((len(is_example),) * 2), 1)
    proposed = groups(scores + scores.T, is_example)
    members = [row for group in proposed for row in group]
    assert len(members) == len(set(members))
    assert all(2 <= len(group) <= MAX_MEMBERS for group in proposed)
