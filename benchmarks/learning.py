"""What 100 verdicts buy. Usage: python -m benchmarks.learning COURSE.jsonl ...

A course is an export, and `benchmarks.trials` says how it is asked. Half its queries are audited in
the order of the doubtful queue, by a judge who knows the bundles or topics and errs one time in
ten. A quarter of the verdicts is held out, as in the portal. Errors are counted on the other half.
"""

import sys
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.trials import Trial
from recommender.discovery.kc_weights import learn_kc_weights
from recommender.judgements import Judgement, informativeness
from recommender.methods import train
from recommender.ranking import Index

VERDICTS = 100
MISTAKES = 0.1
HELD_OUT = 0.25
SPLITS = 10
AUDITED_RANKS = 3


class Audit:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.model = train(trial.documents)
        self.vectors = [self.model.vector(document) for document in trial.documents]
        self.scores = trial.scores(Index(self.vectors))

    def judgements(self, audited: np.ndarray, rng: np.random.Generator) -> list[Judgement]:
        queries = np.repeat(audited, AUDITED_RANKS)
        matches = np.argsort(-self.scores[audited], axis=1)[:, :AUDITED_RANKS].ravel()
        ranks = np.tile(np.arange(1, AUDITED_RANKS + 1), len(audited))
        worth = informativeness(queries, self.scores[queries, matches], ranks)
        found = []
        for at in np.argsort(-worth)[:VERDICTS]:
            label = self.trial.is_right[queries[at], matches[at]] != (rng.random() < MISTAKES)
            rows = self.trial.queries[queries[at]], self.trial.candidates[matches[at]]
            if rng.random() >= HELD_OUT:
                found.append(Judgement(*rows, float(label), "TA"))
        return found

    def errors(self, seed: int) -> tuple[int, int]:
        """Wrong first matches of the unjudged queries, before and after learning."""
        rng = np.random.default_rng(seed)
        trial = self.trial
        audited, unjudged = np.array_split(rng.permutation(len(trial.queries)), 2)
        weights = learn_kc_weights(
            self.model, self.vectors, trial.is_query, self.judgements(audited, rng)
        )
        self.model.arrays["kc_weights"] = weights
        learned = trial.scores(Index([self.model.weighted(vector) for vector in self.vectors]))
        before, after = (
            int((~trial.is_right[unjudged, scores[unjudged].argmax(axis=1)]).sum())
            for scores in (self.scores, learned)
        )
        return before, after


def main(paths: list[Path]) -> None:
    rows = []
    for path in paths:
        for shows_topics in (False, True):
            trial = Trial.of(path, shows_topics)
            if shows_topics and trial.has_bundles:
                continue
            audit = Audit(trial)
            before, after = np.array([audit.errors(seed) for seed in range(SPLITS)]).T
            noise = np.std(before - after, ddof=1) / before.mean()
            name = path.stem + ", with the queries' topics" * shows_topics
            rows.append([name, before.mean(), after.mean(), 1 - after.sum() / before.sum(), noise])
    headers = ["Course", "Errors before", "After", "Share removed", "Its deviation by split"]
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
