"""What simpler predictors of correctness reach on the same splits as KC-Finder."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from recommender.learning.kc_finder import auc, splits
from recommender.learning.log import Log
from recommender.learning.submissions import Submission

_MOST_ATTEMPTS = 20_000


def baseline_aucs(
    log: Log, submissions: Sequence[Submission], seed: int
) -> dict[str, float | None]:
    if len(log) > _MOST_ATTEMPTS:  # a log is in the order of its students
        log = log[np.arange(_MOST_ATTEMPTS)]
        submissions = submissions[:_MOST_ATTEMPTS]
    problems = sparse.csr_array((np.ones(len(log)), (np.arange(len(log)), log.problems)))
    texts = []
    for submission in submissions:
        texts.append(" ".join(["start", *(token.text for token in submission.tokens)]))
        submission.release_tokens()
    found: dict[str, list[float]] = {"problem_id": [], "tf_idf_and_problem_id": []}
    for training, _, test in splits(log, seed):
        if len(set(log.correct[training].tolist())) < 2:
            continue
        counter = TfidfVectorizer(
            token_pattern=r"\S+", ngram_range=(1, 2), lowercase=False, sublinear_tf=True
        )
        tokens = counter.fit([texts[at] for at in training.tolist()]).transform(texts)
        for aucs, features in zip(
            found.values(), (problems, sparse.hstack([problems, tokens], "csr")), strict=True
        ):
            model = LogisticRegression(C=10, max_iter=500).fit(
                features[training], log.correct[training]
            )
            if (
                score := auc(log.correct[test], model.decision_function(features[test]))
            ) is not None:
                aucs.append(score)
    return {name: fmean(aucs) if aucs else None for name, aucs in found.items()}
