import numpy as np
import pytest

from recommender.candidates import Field
from recommender.cues import Cues
from recommender.discovery.teaching import learn_shifts
from recommender.judgements import Judgement, informativeness, strong_share
from recommender.model import Thresholds
from recommender.second_stage import Seat, likeness_alone
from recommender.signals import COLUMN, Signal
from recommender.vectors import Vector, dimension

HEADING = COLUMN[Signal.HEADING]
PAIRS = 80
KINDS = np.arange(2 * PAIRS) >= PAIRS


def activities():
    """Query n has the code of candidate n, and the heading of the next one."""
    for row in range(2 * PAIRS):
        is_query = row < PAIRS
        heading = Vector.of({dimension(HEADING, f"h{row % PAIRS + is_query}"): 1})
        code = Vector.of(
            {
                dimension(0, f"c{row % PAIRS}"): 0.68,
                dimension(0, f"c{(row + 1) % PAIRS}" if is_query else "all"): 0.01,
            }
        )
        yield code, Cues(heading, heading), Seat(is_query, True, -1, 0, 0, row)


FIELD = Field(*zip(*activities(), strict=True))
WEIGHTS = likeness_alone()
WEIGHTS[:, HEADING] = 0.5


def verdicts(queries, judge="careful"):
    return [Judgement(n, PAIRS + n + step, 1 - step, judge) for n in queries for step in (0, 1)]


def right_among_the_unjudged(judgements):
    weights = WEIGHTS + learn_shifts(FIELD, WEIGHTS, KINDS, judgements)
    firsts = (FIELD.scores(n, KINDS, weights)[KINDS].argmax() for n in range(50, PAIRS - 1))
    return np.mean([first == n for n, first in enumerate(firsts, 50)])


def test_what_is_learned_reaches_pairs_that_nobody_judged():
    scores = FIELD.pairs(np.array([60, 60]), PAIRS + np.array([60, 61])).scores(WEIGHTS)
    assert scores[1] > scores[0]
    assert right_among_the_unjudged(verdicts(range(15))) == 1


@pytest.mark.parametrize("answers", [[1], [0], [0, 1, 1, 0, 1, 0, 0]])
def test_a_careless_judge_with_more_verdicts_does_not_undo_it(answers):
    careless = [
        each._replace(label=answers[at % len(answers)])
        for at, each in enumerate(verdicts(range(15, 50), "careless"))
    ]
    assert right_among_the_unjudged(verdicts(range(15)) + careless) == 1


def test_a_weight_moves_only_as_far_as_there_is_evidence():
    few, many = (learn_shifts(FIELD, WEIGHTS, KINDS, verdicts(range(n))) for n in (1, 40))
    assert -0.15 < few[HEADING] < 0
    assert many[HEADING] < few[HEADING]
    assert many[COLUMN[Signal.NEARNESS]] == 0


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
