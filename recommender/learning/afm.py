"""The additive factors model: log-odds = ability + the sum over KCs of ease + rate x practice."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from recommender.learning.log import Log, Mask
from recommender.vectors import Floats

# Abilities are drawn towards the class's mean. The slight pull on the rest only keeps it finite.
ABILITY_PENALTY = 1.0
KC_PENALTY = 0.1


@dataclass(frozen=True, eq=False)
class Afm:
    ease: Floats
    rates: Floats  # never negative
    fitted: Floats  # the chance of each attempt being right
    log_likelihood: float
    parameters: int

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(self.parameters * np.log(len(self.fitted)) - 2 * self.log_likelihood)

    def predict(self, log: Log, q_matrix: Mask) -> Floats:
        """The chance of being right for unseen students, who count as average."""
        chances: Floats = expit(kc_design(log, q_matrix) @ np.concatenate([self.ease, self.rates]))
        return chances


def kc_design(log: Log, q_matrix: Mask) -> sparse.csr_array:
    needs = q_matrix[log.problems]
    parts = sparse.csr_array(needs), sparse.csr_array(log.opportunities(q_matrix) * needs)
    return sparse.hstack(parts, "csr", float)


def fit_afm(log: Log, q_matrix: Mask) -> Afm:
    kcs, (_, who) = q_matrix.shape[1], np.unique(log.students, return_inverse=True)
    students = sparse.csr_array((np.ones(len(log)), (np.arange(len(log)), who)))
    design = sparse.hstack([kc_design(log, q_matrix), students], "csr")
    penalty = np.array([KC_PENALTY] * 2 * kcs + [ABILITY_PENALTY] * students.shape[1])
    # Columns of like size make the optimiser converge in far fewer steps.
    scale = np.sqrt(design.multiply(design).sum(axis=0) + penalty)

    def misfit(logits: Floats) -> float:
        return float((np.logaddexp(0, logits) - log.correct * logits).sum())

    def objective(scaled: Floats) -> tuple[float, Floats]:
        logits = design @ (weights := scaled / scale)
        gradient = design.T @ (expit(logits) - log.correct) + penalty * weights
        return misfit(logits) + penalty @ weights**2 / 2, gradient / scale

    lowest = np.full(len(penalty), -np.inf)
    lowest[kcs : 2 * kcs] = 0
    start = np.zeros(len(penalty))
    bounds = optimize.Bounds(lowest, np.inf)
    weights = (
        optimize.minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x / scale
    )
    logits = design @ weights
    return Afm(weights[:kcs], weights[kcs : 2 * kcs], expit(logits), -misfit(logits), len(weights))


def held_out_errors(log: Log, q_matrix: Mask, seed: int) -> Floats:
    """Each attempt's squared error under a fit to the other four fifths of the students."""
    errors = np.zeros(len(log))
    folds = log.folds(seed)
    for held in (folds == fold for fold in np.unique(folds)):
        chances = fit_afm(log[~held], q_matrix).predict(log[held], q_matrix)
        errors[held] = (chances - log.correct[held]) ** 2
    return errors


def clearly_lower(errors: Floats, others: Floats, log: Log) -> bool:
    """Whether the errors are lower by twice the standard error, with students as the units."""
    gains = np.array([(others[rows] - errors[rows]).sum() for rows in log.stretches])
    return bool(gains.mean() > 2 * gains.std(ddof=1) / len(gains) ** 0.5)
