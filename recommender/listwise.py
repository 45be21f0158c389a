"""Fitting a linear score under which the right items of each list come first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from recommender.vectors import Floats, Mask


class Choice(NamedTuple):
    """A list to choose from, in which any of the right items will do."""

    features: Floats  # items by features
    is_right: Mask


def fit_choices(choices: Sequence[Choice], pull: float, prior: Floats | None = None) -> Floats:
    """The weights that make a right choice likeliest, under a softmax over each list.

    This is ListNet's top-one loss (Cao et al., 2007). A Gaussian prior of strength `pull` holds the
    weights near `prior`, or near 0. A list without a right item teaches nothing.
    """
    centre = np.zeros(choices[0].features.shape[1]) if prior is None else prior
    choices = [choice for choice in choices if choice.is_right.any()]
    if not choices:
        return centre
    features = np.vstack([choice.features for choice in choices])
    is_right = np.concatenate([choice.is_right for choice in choices])
    sizes = [len(choice.is_right) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes)) + 1e-100
        of_all = np.add.reduceat(odds, starts)
        of_the_right = np.add.reduceat(odds * is_right, starts)
        errors = odds / of_all.repeat(sizes) - odds * is_right / of_the_right.repeat(sizes)
        drift = weights - centre
        loss = np.log(of_all / of_the_right).sum() + pull * drift @ drift
        return loss, features.T @ errors + 2 * pull * drift

    fitted: Floats = minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B").x
    return fitted
