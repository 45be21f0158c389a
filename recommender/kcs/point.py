"""The point of a match: the KC that a teacher would give as its reason, and the lines that show it.

Each KC of a program offers a few stretches of lines. A linear model over named features scores
them. `benchmarks.rails` fits its weights to labelled lines and names.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from recommender.kcs.stretches import Stretches
from recommender.kcs.vocabulary import Level, ancestors_of, kc_of
from recommender.vectors import Floats

WEIGHTS_FILE = Path(__file__).with_name("point.json")
SAME_LINES_FROM = 0.5  # the Jaccard index of two sets of lines
_LIKELIEST = 60  # stretches
_FAINTEST_CHANCE = 0.05
_WEIGHT_OF_CONSENSUS = 3
_WORTH_A_RAIL = 8  # how far below the first a further one may score
MOST_RAILS = 3


@dataclass(frozen=True)
class Occasion:
    """What a program is shown for."""

    shared_weight: Mapping[int, float]  # by line: what it adds to the score
    task: str  # the other activity's title and statement, in lower case
    words: Collection[str]  # the stems of that, and of its code
    other_kcs: Collection[str]
    rarity: Mapping[str, float] = field(default_factory=dict)  # in the course, from 0 to 1
    new_kcs: Collection[str] = ()  # that the course first shows in the topic of either


class Point(NamedTuple):
    key: str
    lines: list[int]


def features_of(stretches: Stretches, occasion: Occasion) -> dict[str, Floats]:
    """Each feature's value for each stretch."""
    lines, mask = stretches.lines, stretches.mask
    sizes = mask.sum(axis=1)
    asked = {key for key in stretches.kcs if kc_of(key).is_asked_for_in(occasion.task)}
    on_offer = (key for key in stretches.kcs if key in occasion.other_kcs or not occasion.other_kcs)
    parents = {ancestor for key in on_offer for ancestor in ancestors_of(key)}
    rarity = {key: occasion.rarity.get(key, 0.5) for key in stretches.kcs}

    def by_kc(values: Mapping[str, float] | Collection[str]) -> Floats:
        if isinstance(values, Mapping):
            return np.array([values[key] for key in stretches.keys], float)
        return np.array([key in values for key in stretches.keys], float)

    def rarest(among: Collection[str]) -> list[float]:
        return [
            max((rarity[k] for k in keys if k in among), default=0)
            for keys in stretches.kcs_by_line
        ]

    by_line = {
        "shared weight": [occasion.shared_weight.get(line, 0) for line in lines],
        "shared words": [sum(word in occasion.words for word in own) for own in stretches.words],
        "asked KCs": rarest(asked),
        "shared KCs": rarest(occasion.other_kcs),
        "new KCs": rarest(occasion.new_kcs),
        "rare KCs": rarest(stretches.kcs),
    }
    features = dict(stretches.features)
    for name, listed in by_line.items():
        values = np.array(listed, float)
        features[f"mean of {name}"] = mask @ values / sizes / (values.max() or 1)
        features[f"share of {name}"] = mask @ values / (values.sum() or 1)
    features["KC is asked for"] = by_kc(asked)
    features["KC has a narrower case"] = by_kc(parents)
    features["KC is new"] = by_kc(occasion.new_kcs)
    features["KC's rarity"] = by_kc(rarity)
    features["rarity of an asked KC"] = features["KC's rarity"] * features["KC is asked for"]
    return features


@cache
def fitted_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights


def ranked_points(
    stretches: Stretches,
    occasion: Occasion,
    among: Collection[str],
    weights: Mapping[str, float] | None = None,
) -> list[tuple[float, Point]]:
    """The best stretch of each KC `among` these, with its score, the best first."""
    if not stretches.keys:
        return []
    weights = weights or fitted_weights()
    features = features_of(stretches, occasion)
    scores = np.sum([weights[name] * values for name, values in features.items()], axis=0)
    scores += _WEIGHT_OF_CONSENSUS * _consensus(stretches, scores, among)
    best: dict[str, tuple[float, Point]] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        if (key := stretches.keys[at]) in among and key not in best:
            best[key] = scores[at], Point(key, stretches.lines_of(at))
    return list(best.values())


def _consensus(stretches: Stretches, scores: Floats, among: Collection[str]) -> Floats:
    """For each stretch, the log of the chance that the right one has much the same lines.

    Several likely stretches that overlap then outweigh a single likelier one elsewhere.
    """
    rows = np.flatnonzero([key in among for key in stretches.keys])
    likeliest = rows[np.argsort(-scores[rows], kind="stable")[:_LIKELIEST]]
    sizes = stretches.mask.sum(axis=1)
    shared = stretches.mask @ stretches.mask[likeliest].T
    overlaps = shared >= SAME_LINES_FROM * (sizes[:, None] + sizes[likeliest] - shared)
    chances = softmax(scores[likeliest]) if len(likeliest) else np.zeros(0)
    consensus: Floats = np.log(overlaps @ chances + _FAINTEST_CHANCE)
    return consensus


def worth_a_rail(ranked: list[tuple[float, Point]]) -> list[Point]:
    """The first, and those after it that show other lines and another idea."""
    chosen = [point for _, point in ranked[:1]]
    for score, point in ranked[1:]:
        if len(chosen) == MOST_RAILS or score < ranked[0][0] - _WORTH_A_RAIL:
            break
        taken = {line for each in chosen for line in each.lines}
        is_kin = any(
            point.key in ancestors_of(c.key) or c.key in ancestors_of(point.key) for c in chosen
        )
        if not (is_kin or taken.issuperset(point.lines) or kc_of(point.key).level is Level.BASIC):
            chosen.append(point)
    return chosen
