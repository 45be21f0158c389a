"""A class's first attempts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recommender.vectors import Floats, Indices

Mask = NDArray[np.bool_]

# No figure is shown that rests on fewer students than this.
FEWEST_STUDENTS = 5


@dataclass(frozen=True, eq=False)
class Log:
    """First attempts, student after student and each one's in the order made."""

    students: Indices
    problems: Indices
    correct: Mask

    def __len__(self) -> int:
        return len(self.students)

    def __getitem__(self, kept: Mask | Indices) -> Log:
        return Log(self.students[kept], self.problems[kept], self.correct[kept])

    @cached_property
    def stretches(self) -> list[Indices]:
        """Each student's rows."""
        return np.split(np.arange(len(self)), np.flatnonzero(np.diff(self.students)) + 1)

    @cached_property
    def steps(self) -> Indices:
        """How many problems the student had met before."""
        return np.concatenate([np.arange(len(rows)) for rows in self.stretches])

    def opportunities(self, q_matrix: Mask) -> Floats:
        """For each row and KC, how often the student had met that KC before."""
        needs = q_matrix[self.problems].astype(np.float32)
        return np.concatenate([needs[rows].cumsum(axis=0) - needs[rows] for rows in self.stretches])

    def folds(self, seed: int, count: int = 5) -> Indices:
        """For each row, the fold of its student."""
        sizes = [len(rows) for rows in self.stretches]
        return np.repeat(np.random.default_rng(seed).permutation(len(sizes)) % count, sizes)

    def sudden_changes(self) -> Mask:
        """The rows of students who mostly failed, and then had everything right at once."""

        def is_sudden(correct: Mask) -> bool:
            early, late = np.array_split(correct, 2)
            return bool(len(late) >= 4 and early.mean() < 1 / 3 and late.all())

        return np.concatenate(
            [[is_sudden(self.correct[rows])] * len(rows) for rows in self.stretches]
        )
