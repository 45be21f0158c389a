"""K-means over latent vectors, with K chosen by silhouette."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from recommender.vectors import Floats

# The silhouette tends to keep rising with K, so the candidates also act as its ceiling.
CANDIDATES = (4, 12, 25, 50, 100, 200, 400)
_MAX_POINTS = 10_000
_SILHOUETTE_POINTS = 3_000


def cluster_centres(points: Floats, seed: int, on_step: Callable[[float], None]) -> Floats:
    rng = np.random.default_rng(seed)
    points = rng.permutation(np.unique(rng.permutation(points)[:_MAX_POINTS].round(4), axis=0))
    # The silhouette has a second peak at a dozen clusters, which only tells `if` from `for`;
    # the lower bound passes over it. The upper one makes sure that a KC recurs.
    candidates = [k for k in CANDIDATES if len(points) ** 0.5 <= k <= len(points) / 2]
    best_score = -np.inf
    best_centres = points
    for step, k in enumerate(candidates, 1):
        fitted = KMeans(k, n_init=1, max_iter=50, random_state=seed).fit(points)
        sample = points[:_SILHOUETTE_POINTS]
        labels = fitted.labels_[:_SILHOUETTE_POINTS]
        if (score := silhouette_score(sample, labels)) > best_score:
            best_score = score
            best_centres = fitted.cluster_centers_
        on_step(step / len(candidates))
    return best_centres.astype(np.float32)
