"""Error rates by opportunity: as observed, and as KC-Finder's outputs have them."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

import numpy as np
from scipy import optimize

from recommender.learning.afm import Afm
from recommender.learning.log import FEWEST_STUDENTS, Log, Mask
from recommender.statistics import proportion
from recommender.vectors import Floats, Indices

# DataShop's thresholds.
_STUDENTS_FOR_A_LABEL = 10
_LOW, _HIGH, _FLAT = 0.2, 0.4, 0.001

_CLEAR_FALL = 0.1

TOO_LITTLE_DATA = "too little data"


class Point(TypedDict):
    """The error rate at one opportunity. An observed one has a confidence interval."""

    total: int  # of students
    value: float
    fitted: float
    hits: NotRequired[int]  # failures
    low: NotRequired[float]
    high: NotRequired[float]


class Curve(TypedDict):
    points: list[Point]
    rate: float
    label: str


class ModelledCurve(TypedDict):
    points: list[Point]
    fit_error: float | None


def _by_opportunity(needs: Mask, before: Floats) -> list[Indices]:
    """The rows of the first opportunity, the second and so on, while enough students have one."""
    steps = range(int(before.max(initial=0)) + 1)
    groups = (np.flatnonzero(needs & (before == step)) for step in steps)
    return [rows for rows in groups if len(rows) >= FEWEST_STUDENTS]


def observed_curves(log: Log, q_matrix: Mask, afm: Afm, blamed: Mask | None = None) -> list[Curve]:
    """The learning curve of each KC.

    With `blamed` (attempts x KCs), a failure counts only against the KC of its mistake.
    """
    curves: list[Curve] = []
    before = log.opportunities(q_matrix)
    for kc, rate in enumerate(afm.rates.tolist()):
        points: list[Point] = []
        for rows in _by_opportunity(q_matrix[log.problems, kc], before[:, kc]):
            errors = ~log.correct[rows] if blamed is None else blamed[rows, kc]
            failed = proportion(int(errors.sum()), len(rows))
            points.append(
                Point(
                    total=failed.total,
                    value=failed.value,
                    fitted=float(1 - afm.fitted[rows].mean()),
                    hits=failed.hits,
                    low=failed.low,
                    high=failed.high,
                )
            )
        if blamed is not None and len(points) > 1:  # the model was fitted to other outcomes
            steps = np.arange(len(points))
            line = np.polyfit(steps, [point["value"] for point in points], 1)
            for point, fitted in zip(points, np.polyval(line, steps).clip(0, 1), strict=True):
                point["fitted"] = float(fitted)
            rate = 0
        steady = [point["value"] for point in points if point["total"] >= _STUDENTS_FOR_A_LABEL]
        curves.append({"points": points, "rate": rate, "label": label(steady, rate)})
    return curves


def label(errors: Sequence[float], rate: float) -> str:
    if len(errors) < 3:
        return TOO_LITTLE_DATA
    if max(errors) < _LOW:
        return "low and flat"
    if errors[-1] > _HIGH:
        return "still high"
    # The fit may give a fall to a KC that shares these problems. What was observed counts too.
    fall = -np.polyfit(np.linspace(0, 1, len(errors)), errors, 1)[0]
    is_learned = fall >= _CLEAR_FALL or (fall > 0 and rate >= _FLAT)
    return "good" if is_learned else "no learning"


def modelled_curve(log: Log, needs: Mask, values: Floats) -> ModelledCurve:
    """The mean of a candidate's values, with the best power law and its mean absolute error."""
    groups = _by_opportunity(needs[log.problems], log.opportunities(needs[:, None])[:, 0])
    means = np.array([values[rows].mean() for rows in groups])
    steps = np.arange(len(groups)) + 1.0
    if len(groups) < 3:
        return {"points": [], "fit_error": None}
    a, b = optimize.least_squares(lambda p: p[0] * steps ** -p[1] - means, (0.7, 0.6)).x
    fitted = a * steps**-b
    return {
        "points": [
            {"total": len(rows), "value": float(mean), "fitted": float(fit)}
            for rows, mean, fit in zip(groups, means, fitted, strict=True)
        ],
        "fit_error": float(np.abs(fitted - means).mean()),
    }


def late_error(log: Log, needs: Mask) -> tuple[int, int] | None:
    """Failures and attempts in the later half of each student's opportunities, never the first."""
    own = (rows[needs[log.problems[rows]]] for rows in log.stretches)
    late = [rows[len(rows) // 2 :] for rows in own if len(rows) > 1]
    if len(late) < FEWEST_STUDENTS:
        return None
    rows = np.concatenate(late)
    return int((~log.correct[rows]).sum()), len(rows)
