"""Fit the weights that choose a match's leading rail, and measure them with one course left out.

A course is a JSON file with its `activities`, as in the JSONL export, and its `pairs`. Each pair
has the ids of a `challenge` and an `example`, the `lines` of the example that help, and the keys
of the `kcs` whose names are a fair headline for that.
"""

import argparse
import json
from collections import Counter
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recommender import methods
from recommender.explanation import shared_weight
from recommender.kcs.point import (
    SAME_LINES_FROM,
    WEIGHTS_FILE,
    Occasion,
    Point,
    features_of,
    ranked_points,
)
from recommender.kcs.stretches import Stretches
from recommender.listwise import Choice, fit_choices
from recommender.model import Document, no_progress

_DECAY = 0.5
_WEIGHT_OF_NAMES = 0.6


class Case(NamedTuple):
    stretches: Stretches
    occasion: Occasion
    among: set[str]
    lines: set[int]
    kcs: set[str]
    weight: float  # less where a challenge has many pairs

    def is_right(self, lines: list[int]) -> bool:
        return len(self.lines.intersection(lines)) >= SAME_LINES_FROM * len(self.lines.union(lines))


def cases_of(path: Path) -> list[Case]:
    course = json.loads(path.read_text("utf-8"))
    names = "code language title statement topic starter".split()
    documents = {a["id"]: Document(*(a.get(n, "") for n in names)) for a in course["activities"]}
    model = methods.train(list(documents.values()), methods.DEFAULT_METHOD, 0, no_progress)
    solved = [each for each in documents.values() if each.code]
    counts = Counter(key for each in solved for key in each.tags)
    rarity = {key: 1 - log(count + 1) / log(len(solved) + 2) for key, count in counts.items()}
    first_topics = {key: each.topic for each in reversed(solved) for key in each.tags}
    sizes = Counter(pair["challenge"] for pair in course["pairs"])
    cases = []
    for pair in course["pairs"]:
        task, example = documents[pair["challenge"]], documents[pair["example"]]
        new = {key for key, topic in first_topics.items() if topic in (task.topic, example.topic)}
        weight = shared_weight(model.encode(example), model.encode(task))
        other_kcs = task.tags.keys() if task.code else set()
        occasion = Occasion(weight, task.text, task.stems, other_kcs, rarity, new)
        among = example.tags.keys() & other_kcs if task.code else set(example.tags)
        stretches = Stretches(example.tree, example.tags)
        labels = set(pair["lines"]), set(pair["kcs"])
        cases.append(Case(stretches, occasion, among, *labels, sizes[pair["challenge"]] ** -0.5))
    return cases


def fit(cases: list[Case]) -> dict[str, float]:
    """Weights under which both the right lines and a fair name are likely."""
    lists = []
    for case in (case for case in cases if case.among):
        features = features_of(case.stretches, case.occasion)
        rows = [at for at, key in enumerate(case.stretches.keys) if key in case.among]
        matrix = np.stack(list(features.values()), axis=1)[rows]
        right_lines = [case.is_right(case.stretches.lines_of(at)) for at in rows]
        fair_names = [case.stretches.keys[at] in case.kcs for at in rows]
        lists.append(Choice(matrix, np.array(right_lines), case.weight))
        lists.append(Choice(matrix, np.array(fair_names), case.weight * _WEIGHT_OF_NAMES))
    weights = fit_choices(lists, _DECAY)
    return {name: round(weight, 3) for name, weight in zip(features, weights.tolist(), strict=True)}


def shares_right(cases: list[Case], weights: dict[str, float]) -> tuple[float, float]:
    """The share of leading rails that are on the right lines, and that have a fair name."""
    outcomes = []
    for case in cases:
        ranked = ranked_points(case.stretches, case.occasion, case.among, weights)
        point = ranked[0][1] if ranked else Point("", [])
        outcomes.append((case.is_right(point.lines), point.key in case.kcs))
    lines, names = np.mean(outcomes, axis=0)
    return lines, names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("courses", nargs="+", type=Path)
    parser.add_argument("--save", action="store_true", help="ship the weights fitted on all")
    options = parser.parse_args()
    courses = {path.stem: cases_of(path) for path in options.courses}
    for name, cases in courses.items():
        others = [case for other in courses if other != name for case in courses[other]]
        lines, names = shares_right(cases, fit(others))
        print(f"{name}, left out: lines {lines:.3f}, names {names:.3f}, of {len(cases)} pairs")
    if options.save:
        weights = fit([case for cases in courses.values() for case in cases])
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
