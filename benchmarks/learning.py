"""What a course's verdicts buy. Usage: python -m benchmarks.learning COURSE.json ...

`benchmarks.judged` says what a course is. The first three matches of half its challenges are
audited, by a judge who knows the labels and errs one time in ten. The other half is measured.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.judged import AS_IT_IS, Case, cases_in, field_of
from benchmarks.ranking import outcome
from recommender.discovery.teaching import learn_shifts
from recommender.judgements import Judgement
from recommender.second_stage import fitted_weights

MISTAKES = 0.1
SPLITS = 10
AUDITED_RANKS = 3


def verdicts_on(cases: Sequence[Case], rng: np.random.Generator) -> Iterator[Judgement]:
    for case in cases:
        for at in np.argsort(-case.pairs.scores(fitted_weights()))[:AUDITED_RANKS]:
            label = (float(case.is_best[at]) + float(case.helps[at])) / 2
            label = 1 - label if rng.random() < MISTAKES else label
            yield Judgement(case.row, case.candidates[at], label, "TA")


def before_and_after(path: Path) -> list[float]:
    """The share of first examples that help and that are best, before and after learning."""
    course = json.loads(path.read_text("utf-8"))
    rows = course["activities"]
    field = field_of(rows)
    cases = list(cases_in(field, path.stem, AS_IT_IS, course, rows, course["judged"]))
    is_example = np.array([row["kind"] == "example" for row in rows])
    figures = []
    for rng in map(np.random.default_rng, range(SPLITS)):
        shuffled = [cases[at] for at in rng.permutation(len(cases))]
        verdicts = list(verdicts_on(shuffled[::2], rng))
        before = fitted_weights()
        after = (before + learn_shifts(field, before, is_example, verdicts)).clip(0)
        figures += [outcome(c, before)[:2] + outcome(c, after)[:2] for c in shuffled[1::2]]
    return np.nanmean(np.array(figures, float), axis=0).tolist()


def main(paths: list[Path]) -> None:
    rows = [[path.stem, *before_and_after(path)] for path in paths]
    headers = ["Course", "Helps before", "Best before", "Helps after", "Best after"]
    print(tabulate(rows, headers, "github", floatfmt=".3f"))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
