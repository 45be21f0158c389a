"""Sparse knowledge vectors.

A dimension is a fine KC, or a piece of other evidence. The top byte of its 64-bit id says which
group (a skill, or a kind of evidence) it belongs to, so a score splits by group without a lookup.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ids = NDArray[np.uint64]
Indices = NDArray[np.integer]

_GROUP_SHIFT = 56


def dimension(group: int, name: str) -> int:
    digest = blake2b(name.encode(errors="replace"), digest_size=_GROUP_SHIFT // 8).digest()
    return group << _GROUP_SHIFT | int.from_bytes(digest)


def groups_of(ids: Ids) -> Indices:
    return (ids >> np.uint64(_GROUP_SHIFT)).astype(np.intp)


def locate(known: Ids, ids: Ids) -> tuple[Indices, NDArray[np.bool_]]:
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
    def from_bytes(cls, data: bytes) -> Vector:
        size = len(data) // 12
        return cls(np.frombuffer(data, "<u8", size), np.frombuffer(data, "<f4", size, 8 * size))

    def to_bytes(self) -> bytes:
        return self.ids.astype("<u8").tobytes() + self.weights.astype("<f4").tobytes()

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.weights))

    def scaled_to(self, length: float) -> Vector:
        return Vector(self.ids, self.weights * np.float32(length / (self.length or 1)))

    def without(self, groups: Collection[int]) -> Vector:
        kept = ~np.isin(groups_of(self.ids), list(groups))
        return Vector(self.ids[kept], self.weights[kept])

    def products(self, other: Vector) -> Vector:
        """The terms of the dot product, by dimension."""
        places, found = locate(other.ids, self.ids)
        terms = self.weights[found].astype(np.float64) * other.weights[places]
        return Vector(self.ids[found], terms)

    def dot(self, other: Vector) -> float:
        return float(self.products(other).weights.sum())
