"""Fitting a linear score under which the right items of each list come first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize

from recommender.vectors import Floats, Mask


class Choice(NamedTuple):
    """A list to choose from, in which any of the right items will do."""

    features: Floats  # items by features
    is_right: Mask
    weight: float = 1


def fit_choices(choices: Sequence[Choice], pull: float, lowest: float = -np.inf) -> Floats:
    """The weights that make a right choice likeliest, under a softmax over each list.

    This is ListNet's top-one loss (Cao et al., 2007). A Gaussian prior of strength `pull` holds the
    weights near 0, and none is under `lowest`. A list without a right item teaches nothing.
    """
    choices = [choice for choice in choices if choice.is_right.any()]
    features = np.vstack([choice.features for choice in choices])
    is_right = np.concatenate([choice.is_right for choice in choices])
    importance = np.array([choice.weight for choice in choices])
    sizes = [len(choice.is_right) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes)) + 1e-100
        of_all = np.add.reduceat(odds, starts)
        of_the_right = np.add.reduceat(odds * is_right, starts)
        errors = odds / of_all.repeat(sizes) - odds * is_right / of_the_right.repeat(sizes)
        loss = importance @ np.log(of_all / of_the_right) + pull * weights @ weights
        return loss, features.T @ (errors * importance.repeat(sizes)) + 2 * pull * weights

    start = np.zeros(features.shape[1])
    fitted: Floats = minimize(loss_and_gradient, start, jac=True, bounds=Bounds(lowest)).x
    return fitted
