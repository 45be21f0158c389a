"""What each part of the default method adds. Usage: python -m benchmarks.ablation COURSE.jsonl ...

A course is an export, and `benchmarks.trials` says how it is asked. The last row is text search.
"""

import sys
from pathlib import Path

from tabulate import tabulate

from benchmarks.trials import Trial
from recommender.discovery.logic import train
from recommender.evaluation.baselines import token_tf_idf
from recommender.methods.logic import Recipe
from recommender.model import no_progress
from recommender.patterns.fine import Family
from recommender.ranking import Index

RECIPES = {
    "Nothing": Recipe(),
    "All attention": Recipe(pattern_attention=False, context_attention=False),
    "Attention by context": Recipe(context_attention=False),
    "Setting scaffolding aside": Recipe(scaffolding=False),
    "The discount of generic programs": Recipe(generic_discount=False),
    "Names and wording": Recipe(wording=False),
    "Topic evidence": Recipe(topics=False),
    **{f"Patterns: {out}": Recipe(tuple(f for f in Family if f != out)) for out in Family},
}


def mean_reciprocal_rank(trial: Trial, recipe: Recipe) -> float:
    model = train(trial.documents, 0, no_progress, recipe)
    return trial.mean_reciprocal_rank(Index([model.vector(each) for each in trial.documents]))


def main(paths: list[Path]) -> None:
    trials = [Trial.of(path) for path in paths]
    rows = [
        [name, *(mean_reciprocal_rank(trial, recipe) for trial in trials)]
        for name, recipe in RECIPES.items()
    ]
    by_text = (trial.mean_reciprocal_rank(Index(token_tf_idf(trial.documents))) for trial in trials)
    rows.append(["The portal: token TF-IDF", *by_text])
    print(tabulate(rows, ["Without", *(path.stem for path in paths)], "github", floatfmt=".3f"))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
