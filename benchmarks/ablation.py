"""What each part of the first stage adds. Usage: python -m benchmarks.ablation COURSE.json ...

`benchmarks.judged` says what a course is. The second stage is fitted anew for each row, without
the course that it is measured on.
"""

import sys
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.judged import AS_IT_IS, cases_of
from benchmarks.ranking import left_out
from recommender.patterns.fine import Family
from recommender.settings import Settings

RECIPES = {
    "Nothing": Settings(),
    "Learned attention": Settings(learns_attention=False),
    "Setting scaffolding aside": Settings(sets_scaffolding_aside=False),
    "The discount of generic programs": Settings(generic_discount=0),
    "The discount of short programs": Settings(patterns_of_substance=1),
    "The discount of single patterns": Settings(weight_of_a_single_pattern=1),
    "The bonus for repeats": Settings(repeat_bonus=0),
    "Names and wording": Settings(wording_share=0),
    "Topic evidence": Settings(topic_share=0),
    "Guessing the logic of a statement": Settings(sources_of_a_guess=0),
    **{f"Patterns: {out}": Settings(Settings().family_weights | {out: 0}) for out in Family},
}


def figures(paths: list[Path], recipe: Settings) -> list[float]:
    cases = [case for path in paths for case in cases_of(path, recipe)]
    outcomes = left_out(cases)
    judged = outcomes[[case.variant == AS_IT_IS and not case.by_groups for case in cases]]
    grouped = outcomes[[case.by_groups for case in cases]]
    return [*np.nanmean(judged[:, :2], axis=0), np.nanmean(grouped[:, 1])]


def main(paths: list[Path]) -> None:
    rows = [[name, *figures(paths, recipe)] for name, recipe in RECIPES.items()]
    print(tabulate(rows, ["Without", "Helps", "Best", "Its own group"], "github", floatfmt=".3f"))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
