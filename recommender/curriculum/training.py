"""Training the map: as the paper does, and by default."""

from collections.abc import Iterator

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import cdist

from recommender.curriculum.coverage import count_by_group
from recommender.curriculum.som import Errors, Som
from recommender.model import Progress, no_progress
from recommender.vectors import Floats

Shape = tuple[int, int]

PAPER_SHAPE = (10, 15)
_SHAPES = ((3, 4), (4, 6), (6, 8), (8, 12), (11, 16), (16, 22))
# More cells pay only if they place unseen programs this much closer.
_WORTH_GROWING = 0.03
_NEGLIGIBLE_ERROR = 0.01
_ORDERING_STEPS = 3_000
_SETTLING_SIGMAS = (0.7, 0.65, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3)
_MAX_STARTS = 8


def paper_map(vectors: Floats, seed: int, shape: Shape = PAPER_SHAPE) -> Som:
    """One pass from random weights: Gaussian neighbourhood, sigma 1.5, rate 0.5, Euclidean."""
    som = MiniSom(*shape, vectors.shape[1], sigma=1.5, learning_rate=0.5, random_seed=seed)
    som.train(vectors, len(vectors), random_order=True)
    return Som(som.get_weights())


def default_map(
    vectors: Floats, seed: int, shape: Shape | None = None, progress: Progress = no_progress
) -> Som:
    """Train the default map.

    The two errors pull against each other. This keeps what best beats the paper on both.
    """
    shape = shape or _paying_shape(vectors, seed, progress)
    bar = paper_map(vectors, seed, shape).errors(vectors)
    best = None
    best_lead = -np.inf
    for start in range(_MAX_STARTS):
        progress("Settling the map", 0.7 + 0.3 * start / _MAX_STARTS)
        for som in _settling(vectors, _ordered(vectors, seed + start, shape)):
            if (lead := _lead(som.errors(vectors), bar)) > best_lead:
                best = som
                best_lead = lead
        if best_lead > 0:
            break
    assert best
    return best


def _lead(errors: Errors, bar: Errors) -> float:
    """How far both errors are below the bar. No topographic error at all counts as lower."""
    closer = bar.quantization - errors.quantization
    return min(closer, bar.topographic - errors.topographic if errors.topographic else np.inf)


def _paying_shape(vectors: Floats, seed: int, progress: Progress) -> Shape:
    shuffled = np.random.default_rng(seed).permutation(vectors)
    unseen, seen = np.split(shuffled, [len(vectors) // 4])
    errors = {}
    for step, shape in enumerate(_SHAPES):
        if not step or shape[0] * shape[1] <= len(vectors) / 2:
            progress("Growing the map", 0.7 * step / len(_SHAPES))
            *_, settled = _settling(seen, _ordered(seen, seed, shape))
            errors[shape] = settled.errors(unseen).quantization
    close_enough = (1 + _WORTH_GROWING) * min(errors.values()) + _NEGLIGIBLE_ERROR
    return next(shape for shape, error in errors.items() if error <= close_enough)


def _ordered(vectors: Floats, seed: int, shape: Shape) -> Som:
    som = MiniSom(*shape, vectors.shape[1], sigma=2, learning_rate=0.5, random_seed=seed)
    som.pca_weights_init(vectors)
    som.train(np.random.default_rng(seed).permutation(vectors), _ORDERING_STEPS, random_order=True)
    return Som(som.get_weights())


def _settling(vectors: Floats, som: Som) -> Iterator[Som]:
    """Batch steps with a narrowing neighbourhood. MiniSom's own batch step loops in Python."""
    apart = cdist(som.positions, som.positions, "sqeuclidean")
    for sigma in np.repeat(_SETTLING_SIGMAS, 3):
        cell_of = som.place(vectors)
        sums = count_by_group(vectors > 0, cell_of, len(apart))
        sizes = np.bincount(cell_of, minlength=len(apart))
        pull = np.exp(-apart / (2 * sigma**2))
        # A cell that no program reaches keeps its weights.
        cells = (pull @ sums + 1e-9 * som.cells) / (pull @ sizes + 1e-9)[:, None]
        yield (som := Som(cells.reshape(som.weights.shape)))
