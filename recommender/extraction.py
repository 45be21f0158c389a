"""Finding the features of a whole course, on several cores where that pays."""

from collections.abc import Sequence
from dataclasses import replace

from joblib import Parallel, cpu_count, delayed

from recommender.model import Document, Features, Progress

_WORTH_PROCESSES = 2_000  # documents
_MOST_PROCESSES = 4
_BATCH = 200


def find_features(
    documents: Sequence[Document], keeping_trees: Sequence[Document], progress: Progress
) -> None:
    """Give each document its features.

    A tree takes ten times the memory of its features, so only some documents keep theirs.
    """
    kept = set(keeping_trees)
    others = [document for document in documents if document not in kept]
    batches = [others[start : start + _BATCH] for start in range(0, len(others), _BATCH)]
    processes = min(cpu_count(), _MOST_PROCESSES) if len(others) >= _WORTH_PROCESSES else 1
    parallel = Parallel(processes, return_as="generator", pre_dispatch="all", idle_worker_timeout=1)
    found = parallel(delayed(_features_of)(batch) for batch in batches)
    for done, document in enumerate(keeping_trees):
        progress("Finding the patterns", done / len(documents))
        _ = document.features
    for done, (batch, features) in enumerate(zip(batches, found, strict=True)):
        progress("Finding the patterns", (len(keeping_trees) + done * _BATCH) / len(documents))
        for document, own in zip(batch, features, strict=True):
            document.adopt(own)


def _features_of(documents: Sequence[Document]) -> list[Features]:
    return [replace(document).features for document in documents]
