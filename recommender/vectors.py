"""Sparse knowledge vectors.

A dimension is a pattern. The top byte of its 64-bit id names the kind of evidence, and the rest
names the pattern. A word is one pattern, whether it is a name in the code or in a statement.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ids = NDArray[np.uint64]
Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]

GROUP_SHIFT = 56


@lru_cache(maxsize=100_000)
def _digest(name: str) -> int:
    """A pattern's id, in no group."""
    hashed = blake2b(name.encode(errors="replace"), digest_size=GROUP_SHIFT // 8)
    return int.from_bytes(hashed.digest())


def dimension(group: int, name: str) -> int:
    return group << GROUP_SHIFT | _digest(name)


def groups_of(ids: Ids) -> Indices:
    return (ids >> np.uint64(GROUP_SHIFT)).astype(np.intp)


def patterns_of(ids: Ids) -> Ids:
    return ids & np.uint64((1 << GROUP_SHIFT) - 1)


def locate(known: Indices, ids: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """Where the `ids` that the sorted `known` holds stand in it, and which of them those are."""
    places = np.searchsorted(known, ids)
    found = places < len(known)
    found[found] = known[places[found]] == ids[found]
    return places[found], found


@dataclass(frozen=True, eq=False)
class Vector:
    ids: Ids  # ascending
    weights: Floats

    @classmethod
    def of(cls, weights: Mapping[int, float]) -> Vector:
        ids = sorted(weights)
        return cls(np.array(ids, np.uint64), np.array([weights[i] for i in ids], np.float32))

    @classmethod
    def summed(cls, ids: Ids, weights: Floats) -> Vector:
        """The vector of ids in any order, with the weights of repeated ones added up."""
        # `np.unique` would do, but on a few hundred ids its checks take longer than its work.
        order = ids.argsort(kind="stable")
        ids = ids[order]
        is_first = np.ones(len(ids), bool)
        is_first[1:] = ids[1:] != ids[:-1]
        (starts,) = is_first.nonzero()
        sums = np.add.reduceat(weights[order], starts, dtype=np.float64)
        return cls(ids[starts], sums.astype(np.float32))

    @classmethod
    def joined(cls, vectors: Sequence[Vector]) -> Vector:
        """Vectors end to end, and so not in order: for storing, or for summing next."""
        ids = np.concatenate([np.zeros(0, np.uint64), *(each.ids for each in vectors)])
        weights = np.concatenate([np.zeros(0, np.float32), *(each.weights for each in vectors)])
        return cls(ids, weights)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Vector:
        size = len(data) // 12
        return cls(np.frombuffer(data, "<u8", size), np.frombuffer(data, "<f4", size, 8 * size))

    def to_bytes(self) -> bytes:
        return self.ids.astype("<u8").tobytes() + self.weights.astype("<f4").tobytes()

    def __add__(self, other: Vector) -> Vector:
        ids = np.concatenate([self.ids, other.ids])
        return Vector.summed(ids, np.concatenate([self.weights, other.weights]))

    def __mul__(self, factors: Floats | NDArray[np.bool_] | float) -> Vector:
        return Vector(self.ids, (self.weights * factors).astype(np.float32))

    @cached_property
    def by_pattern(self) -> Vector:
        return Vector.summed(patterns_of(self.ids), self.weights)

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.by_pattern.weights))

    def scaled_to(self, length: float) -> Vector:
        return self * (length / (self.length or 1))

    def without_zeros(self) -> Vector:
        kept = self.weights > 0
        return Vector(self.ids[kept], self.weights[kept])

    def strongest(self, count: int) -> Vector:
        kept = np.sort(np.argsort(-self.weights, kind="stable")[:count])
        return Vector(self.ids[kept], self.weights[kept])

    def at(self, ids: Ids, default: float = 0) -> Floats:
        places, found = locate(self.ids, ids)
        values = np.full(len(ids), default, np.float64)
        values[found] = self.weights[places]
        return values

    def dot(self, other: Vector) -> float:
        return float(self.weights @ other.by_pattern.at(patterns_of(self.ids)))
