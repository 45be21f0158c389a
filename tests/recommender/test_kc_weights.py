import numpy as np
import pytest

from recommender.discovery.kc_weights import learn_kc_weights
from recommender.judgements import Judgement, informativeness, strong_share
from recommender.methods.logic import LogicModel
from recommender.model import Thresholds
from recommender.patterns.evidence import GROUPS
from recommender.ranking import Index
from recommender.vectors import Vector, dimension

WORDING = GROUPS.index("WORDING")
RECURSION = len(GROUPS) + 1
PAIRS = 80
KINDS = np.arange(2 * PAIRS) >= PAIRS


def program(logic, story):
    return Vector.of({dimension(0, f"l{logic}"): 0.68, dimension(WORDING, f"s{story}"): 0.73})


# Query n has the logic of candidate n, and the story of the next one.
VECTORS = [program(n, n + 1) for n in range(PAIRS)] + [program(n, n) for n in range(PAIRS)]


def blank_model():
    """All the code's patterns go with one KC, and none with another."""
    model = LogicModel({}, {})
    patterns = np.array(sorted(dimension(0, f"l{n}") for n in range(PAIRS)), np.uint64)
    model.store_owners(patterns, np.zeros(PAIRS, int), ["TOTAL", "RECURSION"])
    return model


def verdicts(queries, judge="careful"):
    return [Judgement(n, PAIRS + n + step, 1 - step, judge) for n in queries for step in (0, 1)]


def right_among_the_unjudged(judgements):
    model = blank_model()
    model.arrays["kc_weights"] = learn_kc_weights(model, VECTORS, KINDS, judgements)
    index = Index([model.weighted(vector) for vector in VECTORS])
    return np.mean([index.scores_of(n)[KINDS].argmax() == n for n in range(50, PAIRS - 1)])


def test_what_is_learned_reaches_pairs_that_nobody_judged():
    assert Index(VECTORS).scores_of(60)[KINDS].argmax() == 61
    assert right_among_the_unjudged(verdicts(range(15))) == 1


@pytest.mark.parametrize("answers", [[1], [0], [0, 1, 1, 0, 1, 0, 0]])
def test_a_careless_judge_with_more_verdicts_does_not_undo_it(answers):
    careless = [
        each._replace(label=answers[at % len(answers)])
        for at, each in enumerate(verdicts(range(15, 50), "careless"))
    ]
    assert right_among_the_unjudged(verdicts(range(15)) + careless) == 1


def test_a_weight_moves_only_as_far_as_there_is_evidence():
    few, many = (
        learn_kc_weights(blank_model(), VECTORS, KINDS, verdicts(range(n))) for n in (1, 40)
    )
    assert 0.7 < few[WORDING] < 1
    assert many[WORDING] < few[WORDING]
    assert many[RECURSION] == 1


def test_a_close_call_teaches_more_than_a_clear_lead():
    worth = informativeness(
        np.array([0, 0, 1, 1]), np.array([0.9, 0.3, 0.5, 0.49]), np.array([1, 2] * 2)
    )
    assert worth.argsort()[::-1].tolist() == [2, 3, 0, 1]


def test_strong_starts_where_four_in_five_are_good():
    scores, usual = np.linspace(0.21, 0.8, 60), Thresholds(0.2, 0.5)
    assert strong_share(scores, scores > 0.605, usual) == (0.56, 20, 25)
    assert strong_share(scores, scores < 0, usual) == (0.5, 0, 31)
    assert strong_share(scores[:10], scores[:10] > 0, usual) is None
