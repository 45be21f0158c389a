"""The second stage: a score for a pair that is a sum of named signals, and its chance to help.

The first stage, a dot product, finds candidates. This one also sees what depends on the pair, such
as who comes first in the book. `benchmarks.ranking` fits its weights to judged courses.
"""

import json
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from recommender.cues import Cues
from recommender.signals import COLUMN, Signal
from recommender.vectors import GROUP_SHIFT, Floats, Indices, Vector

WEIGHTS_FILE = Path(__file__).with_name("second_stage.json")
STEEPNESS = 14  # the log-odds that an example helps rise by this much from a score of 0 to one of 1
EVEN_ODDS = 0.26  # the score at which it is as likely to help as not
_FARTHEST = 500  # activities between two in a book, from which on nearness counts nothing
_BLOCK_PAIRS = 10_000


class Situation(StrEnum):
    """What is known of a task. Each has weights of its own."""

    STATEMENT = "statement alone"
    CODE = "code"
    STATEMENT_IN_A_TOPIC = "statement alone, in a topic"
    CODE_IN_A_TOPIC = "code, in a topic"
    STATEMENT_IN_A_BOOK = "statement alone, in a book"
    CODE_IN_A_BOOK = "code, in a book"


class Seat(NamedTuple):
    """What an activity is, and where it stands in its course."""

    is_challenge: bool
    has_code: bool
    step: int  # its topic's place in teaching order, or -1
    section: int  # a number that the activities of one section share, or 0
    place: int  # in its book, from 1, or 0
    number: int  # which decides between equals


class Pairs(NamedTuple):
    signals: Floats  # pairs by signals
    situations: Indices

    def amounts(self, weights: Floats) -> Floats:
        """What each signal adds to each pair's score. `weights` are situations by signals."""
        return self.signals * weights[self.situations]

    def scores(self, weights: Floats) -> Floats:
        scores: Floats = self.amounts(weights).sum(axis=1)
        return scores


class Lineup:
    """Some activities, any two of which can be paired."""

    def __init__(self, cues: Sequence[Cues], seats: Sequence[Seat]) -> None:
        self._asks = _matrix([each.asks for each in cues])
        self._offers = _matrix([each.offers for each in cues])
        columns = np.array(seats, int).reshape(len(seats), len(Seat._fields)).T
        is_challenge, self._has_code, self._steps, self._sections, self._places, numbers = columns
        # Of any two, the task is the challenge, else the one without code, else the later one.
        self._need = np.lexsort((numbers, self._places, -self._has_code, is_challenge)).argsort()

    def pairs(self, left: Indices, right: Indices, likeness: Floats) -> Pairs:
        """The signals of these pairs, which are the same either way round."""
        is_left = self._need[left] > self._need[right]
        tasks = np.where(is_left, left, right)
        examples = np.where(is_left, right, left)
        signals = self._by_cues(tasks, examples)
        signals[:, COLUMN[Signal.LIKENESS]] = likeness
        for signal, values in self._by_seats(tasks, examples).items():
            signals[:, COLUMN[signal]] = values
        setting = np.where(self._places[tasks] > 0, 2, self._steps[tasks] >= 0)
        return Pairs(signals, 2 * setting + self._has_code[tasks])

    def pairs_with_the_first(self, likeness: Floats) -> Pairs:
        others = np.arange(1, len(self._need))
        return self.pairs(np.zeros_like(others), others, likeness)

    def _by_cues(self, tasks: Indices, examples: Indices) -> Floats:
        signals = np.zeros((len(tasks), len(Signal)), np.float32)
        for start in range(0, len(tasks), _BLOCK_PAIRS):
            block = slice(start, start + _BLOCK_PAIRS)
            terms = self._asks[tasks[block]].multiply(self._offers[examples[block]])
            layout = terms.data, terms.indices >> GROUP_SHIFT, terms.indptr
            signals[block] = sparse.csr_array(layout, signals[block].shape).toarray()
        return signals

    def _by_seats(self, tasks: Indices, examples: Indices) -> dict[Signal, Floats]:
        steps, sections, places = self._steps, self._sections, self._places
        have_topics = (steps[tasks] >= 0) & (steps[examples] >= 0)
        have_places = (places[tasks] > 0) & (places[examples] > 0)
        lead = places[tasks] - places[examples]
        nearness = 1 - np.log1p(np.abs(lead)) / np.log1p(_FARTHEST)
        return {
            Signal.SAME_TOPIC: have_topics & (steps[tasks] == steps[examples]),
            Signal.TAUGHT: have_topics & (steps[tasks] >= steps[examples]),
            Signal.SAME_SECTION: (sections[tasks] != 0) & (sections[tasks] == sections[examples]),
            Signal.BEFORE: have_places & (lead > 0),
            Signal.NEARNESS: have_places * nearness.clip(0),
        }


def _matrix(vectors: Sequence[Vector]) -> sparse.csr_array:
    """A row for each vector. Its ids serve as the columns, since none is ever laid out in full."""
    whole = Vector.joined(vectors)
    starts = np.cumsum([0, *(len(vector.ids) for vector in vectors)])
    shape = len(vectors), len(Signal) << GROUP_SHIFT
    return sparse.csr_array((whole.weights, whole.ids.astype(np.int64), starts), shape)


@cache
def fitted_weights() -> Floats:
    """The weights that the portal ships with: situations by signals."""
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return np.array([[stored[each][signal.name] for signal in Signal] for each in Situation])


def likeness_alone() -> Floats:
    """Weights under which the second stage changes nothing."""
    return np.array([[signal is Signal.LIKENESS for signal in Signal]] * len(Situation), float)


def chance_of(score: float) -> float:
    """The chance that an example with this score helps with its task."""
    return float(expit(STEEPNESS * (score - EVEN_ODDS)))


def score_for(chance: float) -> float:
    return round(EVEN_ODDS + float(logit(chance)) / STEEPNESS, 2)
