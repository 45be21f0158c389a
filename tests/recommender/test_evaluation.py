import numpy as np
import pytest
from scipy import sparse

from recommender.evaluation.retrieval import Labels, ask, by_score, summarise
from recommender.evaluation.structure import tightness

LABELS = Labels(
    np.array([1, 0, 0, 1, 0], bool), np.array([1, 1, 1, 2, 2]), np.zeros(5), np.zeros(5)
)


def test_the_metrics_match_a_case_worked_by_hand():
    scores = {0: [1, 0.9, 0.1, 0, 0.5], 3: [0, 0.9, 0.2, 1, 0.5]}
    asked = ask(by_score(lambda row, _: np.array(scores.get(row, [0] * 5), float), LABELS), LABELS)
    figures = summarise(asked["challenges"])

    assert [query.ranks for query in asked["challenges"]] == [[1, 3], [2]]
    assert figures["mrr"] == {"mean": 0.75, "low": 0.5, "high": 1}
    assert figures["map"]["mean"] == pytest.approx(((1 + 2 / 3) / 2 + 1 / 2) / 2)


def test_ties_count_against_the_ranker():
    asked = ask(by_score(lambda row, _: np.ones(5), LABELS), LABELS)
    assert [query.ranks for query in asked["examples"]] == [[2], [2], [2]]


def test_tightness_is_the_mean_distance_within_groups():
    unit = sparse.csr_array([[1.0, 0], [1, 0], [0, 1], [0, 1]])
    assert tightness(unit, np.array([1, 1, 1, 0])) == pytest.approx(2 / 3)
