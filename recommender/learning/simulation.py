"""A class whose KCs and learning rates are known, for the demo and for tests."""

import numpy as np
from scipy.special import expit

from recommender.learning.log import Log, Mask
from recommender.vectors import Floats


def simulate(q_matrix: Mask, ease: Floats, rates: Floats, students: int, seed: int) -> Log:
    """A simulated log.

    Students follow the additive factors model, and each shuffles the problems a little.
    """
    rng = np.random.default_rng(seed)
    size = len(q_matrix)
    orders = np.argsort(np.arange(size) + rng.normal(0, size / 5, (students, size)), axis=1)
    log = Log(np.repeat(np.arange(students), size), orders.ravel(), np.zeros(orders.size, bool))
    by_kc = q_matrix[log.problems] * (ease + rates * log.opportunities(q_matrix))
    chances = expit(rng.normal(0, 0.7, students)[log.students] + by_kc.sum(axis=1))
    return Log(log.students, log.problems, rng.random(len(log)) < chances)
