"""Fit the second stage to judged courses, and measure it with each course left out of the fit.

`benchmarks.judged` says what a course is.
"""

import argparse
import json
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.metrics import log_loss
from tabulate import tabulate

from benchmarks.judged import AS_IT_IS, Case, cases_of
from recommender.listwise import Choice, fit_choices
from recommender.methods.logic import THRESHOLDS
from recommender.second_stage import EVEN_ODDS, STEEPNESS, WEIGHTS_FILE, Situation, likeness_alone
from recommender.signals import Signal

FIGURES = ("Helps", "Best", "Best in 3", "Offered", "Trust")
_PULL = 0.1
_RANKS_CALIBRATED = 3
# Outside books, these are the only real courses. The others are books whose order was taken away.
_WEIGHT_OF_GROUPS = 15


def fit(cases: Sequence[Case], without: Collection[Signal] = ()) -> np.ndarray:
    """Each situation's weights. They order its lists, and are scaled so that scores compare."""
    is_used = np.array([signal not in without for signal in Signal])
    weights = []
    for number in range(len(Situation)):
        own = [case for case in cases if number in case.pairs.situations[:1]]
        choices = [
            Choice(
                case.pairs.signals[case.is_judged] * is_used,
                right[case.is_judged],
                _WEIGHT_OF_GROUPS if case.by_groups else 1,
            )
            for case in own
            for right in (case.is_best, case.helps)
        ]
        ordering = fit_choices(choices, _PULL, lowest=0)
        weights.append(ordering * _scale(own, ordering))
    return np.array(weights)


def _scale(cases: Sequence[Case], weights: np.ndarray) -> float:
    """The factor under which `chance_of` best tells whether the first few examples help."""
    scores, helps = [], []
    for case in (case for case in cases if not case.by_groups):
        own = case.pairs.signals[case.is_judged] @ weights
        firsts = np.argsort(-own)[:_RANKS_CALIBRATED]
        scores += own[firsts].tolist()
        helps += case.helps[case.is_judged][firsts].tolist()

    def loss(scale: float) -> float:
        return log_loss(helps, expit(STEEPNESS * (scale * np.array(scores) - EVEN_ODDS)))

    return minimize_scalar(loss, bounds=(0, 0.2)).x


def outcome(case: Case, weights: np.ndarray) -> list[float]:
    """A value for each of `FIGURES`, or NaN where the case does not count for it."""
    scores = case.pairs.scores(weights)
    order = np.argsort(-scores, kind="stable")
    order = order[np.sort(np.unique(case.series[order], return_index=True)[1])]
    helps = case.helps[order[:1]].any()
    is_offered = THRESHOLDS.strength_of(scores.max(initial=0)) != "weak"
    return [
        helps if case.has_help else np.nan,
        case.is_best[order[:1]].any() if case.has_best else np.nan,
        case.is_best[order[:3]].any() if case.has_best else np.nan,
        is_offered if case.has_help else np.nan,
        helps if is_offered else np.nan,
    ]


def left_out(cases: Sequence[Case], without: Collection[Signal] = ()) -> np.ndarray:
    """Each case's outcome, under weights that were fitted without its course."""
    weights = {
        course: fit([case for case in cases if case.course != course], without)
        for course in {case.course for case in cases}
    }
    return np.array([outcome(case, weights[case.course]) for case in cases], float)


def report(cases: Sequence[Case], shows_ablation: bool) -> str:
    courses = np.array([case.course for case in cases])
    variants = np.array([case.variant for case in cases])
    is_judged = np.array([not case.by_groups for case in cases])
    is_plain = variants == AS_IT_IS
    outcomes = left_out(cases)
    rows = {name: outcomes[is_plain & (courses == name)] for name in dict.fromkeys(courses)}
    rows |= {f"All, {v}": outcomes[is_judged & (variants == v)] for v in dict.fromkeys(variants)}
    first_stage = np.array([outcome(case, likeness_alone()) for case in cases], float)
    rows["The first stage alone"] = first_stage[is_judged & is_plain]
    for signal in Signal if shows_ablation else ():
        rows[f"Without: {signal.value}"] = left_out(cases, [signal])[is_judged & is_plain]
    table = [[name, len(own), *np.nanmean(own, axis=0)] for name, own in rows.items()]
    return tabulate(table, ["", "Challenges", *FIGURES], "github", floatfmt=".3f")


def save(weights: np.ndarray) -> None:
    named = {
        situation: {signal.name: round(each, 3) for signal, each in zip(Signal, own, strict=True)}
        for situation, own in zip(Situation, weights.tolist(), strict=True)
    }
    WEIGHTS_FILE.write_text(json.dumps(named, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("courses", nargs="+", type=Path)
    parser.add_argument("--ablation", action="store_true", help="also leave out each signal")
    parser.add_argument("--save", action="store_true", help="ship the weights fitted on all")
    options = parser.parse_args()
    cases = [case for path in options.courses for case in cases_of(path)]
    print(report(cases, options.ablation))
    if options.save:
        save(fit(cases))


if __name__ == "__main__":
    main()
