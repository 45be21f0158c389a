"""Does the space of vectors have the shape that the instructor's bundles and topics have?"""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score, v_measure_score
from sklearn.preprocessing import normalize

from recommender.bundling import Clustering, natural_cut, shape_of_course
from recommender.evaluation.retrieval import Labels
from recommender.ranking import Index

_SAMPLE = 1_000  # for the two measures that look at every pair or every candidate


def structure(index: Index, graph: sparse.csr_array, labels: Labels) -> dict[str, float | None]:
    unit = normalize(index.rows)
    sample = np.random.default_rng(0).permutation(len(index))[:_SAMPLE]
    return {
        "bundle_tightness": tightness(unit, labels.bundles),
        "topic_tightness": tightness(unit, labels.topics),
        "course_tightness": tightness(unit, np.ones(len(index))),
        "cophenetic": _cophenetic(unit[sample]),
        **_proposals(graph, labels),
        **_nearest(index, labels, sample.tolist()),
    }


def tightness(unit: sparse.csr_array, groups: NDArray[Any]) -> float | None:
    """The mean cosine distance within a group, averaged over the groups."""
    distances = []
    for group in np.unique(groups[groups > 0]):
        members = unit[np.flatnonzero(groups == group)]
        if (size := members.shape[0]) > 1:
            total = sparse.csr_array(np.ones((1, size))) @ members
            pairs = np.square(total.data).sum() - np.square(members.data).sum()
            distances.append(1 - pairs / (size * (size - 1)))
    return float(np.mean(distances)) if distances else None


def _cophenetic(unit: sparse.csr_array) -> float | None:
    distances = squareform((1 - (unit @ unit.T).toarray()).clip(0), checks=False).astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation, _ = hierarchy.cophenet(hierarchy.average(distances), distances)
    return float(correlation) if np.isfinite(correlation) else None


def _proposals(graph: sparse.csr_array, labels: Labels) -> dict[str, float]:
    """Proposals made from scratch, judged on the activities that are in a bundle."""
    shape = shape_of_course(graph, labels.is_example)
    clustering = Clustering(graph, labels.is_example, natural_cut(graph), shape)
    proposed = -np.arange(1, len(labels.bundles) + 1)
    for number, cluster in enumerate(clustering.clusters(np.flatnonzero(labels.bundles).tolist())):
        proposed[list(cluster.rows)] = number
    both = labels.bundles[labels.bundles > 0], proposed[labels.bundles > 0]
    return {"ari": float(adjusted_rand_score(*both)), "v_measure": float(v_measure_score(*both))}


def _nearest(index: Index, labels: Labels, rows: list[int]) -> dict[str, float]:
    kinds = Counter[str]()
    for row in rows:
        scores = index.scores_of(row)
        scores[row] = -np.inf
        other = scores.argmax()
        if 0 < labels.bundles[row] == labels.bundles[other]:
            kinds["bundle"] += 1
        else:
            kinds["topic" if 0 < labels.topics[row] == labels.topics[other] else "other"] += 1
    return {f"nearest_{kind}": kinds[kind] / len(rows) for kind in ("bundle", "topic", "other")}
