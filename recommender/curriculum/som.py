"""A trained self-organizing map over binary vectors of KCs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.vectors import Floats, Indices, Mask

# A cell holds a KC if most of what it has learned from does.
PRESENT_FROM = 0.5
_BLOCK = 2_000  # programs


class Errors(NamedTuple):
    quantization: float  # the mean distance from a program to its cell
    topographic: float  # the share of programs whose two best cells do not touch


def as_vectors(programs: Iterable[Collection[str]], keys: list[str]) -> Floats:
    rows = [[key in program for key in keys] for program in programs]
    return np.array(rows, float).reshape(-1, len(keys))


@dataclass(frozen=True, eq=False)
class Som:
    weights: Floats  # rows x columns x KCs

    @property
    def shape(self) -> tuple[int, int]:
        return self.weights.shape[0], self.weights.shape[1]

    @property
    def cells(self) -> Floats:
        """The weights with a row for each cell, numbered row by row."""
        return self.weights.reshape(-1, self.weights.shape[2])

    @property
    def positions(self) -> Indices:
        return np.argwhere(np.ones(self.shape))

    def place(self, vectors: Floats | Mask) -> Indices:
        return self.nearest_cells(vectors)[0]

    def nearest_cells(self, vectors: Floats | Mask) -> tuple[Indices, Indices]:
        """Each program's best cell, and its second best."""
        found = [np.zeros((2, 0), int)]
        for start in range(0, len(vectors), _BLOCK):
            # The squared distance, without the part that is the same for every cell.
            distances = (
                np.square(self.cells).sum(axis=1)
                - 2 * vectors[start : start + _BLOCK] @ self.cells.T
            )
            first = distances.argmin(axis=1)
            distances[np.arange(len(first)), first] = np.inf
            found.append(np.array([first, distances.argmin(axis=1)]))
        first, second = np.hstack(found)
        return first, second

    def errors(self, vectors: Floats | Mask) -> Errors:
        first, second = self.nearest_cells(vectors)
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(vectors), _BLOCK))
        distances = np.concatenate(
            [np.linalg.norm(vectors[block] - self.cells[first[block]], axis=1) for block in blocks]
        )
        apart = np.abs(self.positions[first] - self.positions[second]).max(axis=1) > 1
        return Errors(float(distances.mean()), float(apart.mean()))

    def abundance(self) -> Floats:
        """For each KC, the share of cells that hold it."""
        shares: Floats = (self.cells >= PRESENT_FROM).mean(axis=0)
        return shares

    def roughness(self) -> Floats:
        """Each cell's mean distance to the cells around it: the U-matrix."""
        from scipy.spatial.distance import cdist  # slow to load, and every command imports this

        touching = cdist(self.positions, self.positions, "chebyshev") == 1
        distances = cdist(self.cells, self.cells) * touching
        means: Floats = distances.sum(axis=1) / touching.sum(axis=1)
        return means
