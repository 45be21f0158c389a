"""Which KC model describes a class best."""

from collections.abc import Collection, Mapping
from typing import TypedDict

from recommender.learning.afm import clearly_lower, fit_afm, held_out_errors
from recommender.learning.curves import TOO_LITTLE_DATA, Curve, observed_curves
from recommender.learning.log import Log, Mask
from recommender.learning.q_matrices import QMatrix
from recommender.model import Progress, no_progress


class KcCurve(Curve):
    key: str
    problems: list[int]  # that need it


class ModelFit(TypedDict):
    """How well the additive factors model does with one set of KCs."""

    key: str
    aic: float
    bic: float
    rmse: float  # on held-out students
    is_trivial: bool
    beats_trivial: bool
    kcs: list[KcCurve]


def compare_models(
    log: Log,
    models: Mapping[str, QMatrix],
    trivial: Collection[str],
    seed: int,
    progress: Progress = no_progress,
    blamed: Mapping[str, Mask] | None = None,
) -> list[ModelFit]:
    """Fit and score each KC model.

    The one with the least error on held-out students comes first.
    """
    errors = {}
    results: list[ModelFit] = []
    for done, (key, (kcs, needs)) in enumerate(models.items()):
        progress("Fitting the KC models", done / len(models))
        afm, errors[key] = fit_afm(log, needs), held_out_errors(log, needs, seed)
        curves = observed_curves(log, needs, afm, (blamed or {}).get(key))
        results.append(
            {
                "key": key,
                "aic": afm.aic,
                "bic": afm.bic,
                "rmse": float(errors[key].mean() ** 0.5),
                "is_trivial": key in trivial,
                "beats_trivial": False,
                "kcs": [
                    {"key": kc, "problems": column.nonzero()[0].tolist(), **curve}
                    for kc, column, curve in zip(kcs, needs.T, curves, strict=True)
                ],
            }
        )
    for result in results:
        own = errors[result["key"]]
        is_ahead = all(clearly_lower(own, errors[key], log) for key in trivial)
        # Without a single curve, a lead says nothing about learning.
        has_a_curve = any(kc["label"] != TOO_LITTLE_DATA for kc in result["kcs"])
        result["beats_trivial"] = is_ahead and has_a_curve
    return sorted(results, key=lambda result: errors[result["key"]].mean())
