"""Which KCs each activity shows or needs, and at which step of the course each is first taught."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.kcs.tagging import NOTABLE_SHARE
from recommender.kcs.vocabulary import FOUND, OWN, ancestors_of, is_basic, prerequisites
from recommender.vectors import Floats, Indices, Mask

NEVER = 2**30  # the step of what is not taught
# With a smaller share of examples, a course is a set of exercises, which teach by themselves.
_FEWEST_EXAMPLES = 0.1
_MOST_KCS_COVERED = 10


class Cover(NamedTuple):
    examples: dict[int, list[str]]  # by row: the needed KCs that it is there for
    uncovered: list[str]


@dataclass(frozen=True, eq=False)
class Syllabus:
    """The KCs of a course in its teaching order.

    A step is a topic's place in teaching order. Matrices are of activities by KCs.
    """

    keys: list[str]
    shares: Floats
    steps: Indices
    is_example: Mask
    is_solved: Mask

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {key: column for column, key in enumerate(self.keys)}

    @cached_property
    def has(self) -> Mask:
        return (self.shares > 0) & self.is_solved[:, None]

    @cached_property
    def rarity(self) -> dict[str, float]:
        """Each KC's rarity, from 0 where all programs have it to 1 where none does."""
        size = np.count_nonzero(self.is_solved) + 2
        rarities = np.log(size / (self.has.sum(axis=0) + 1)) / np.log(size)
        return dict(zip(self.keys, rarities.tolist(), strict=True))

    @cached_property
    def new_at(self) -> dict[int, set[str]]:
        """The KCs that first come up at each step."""
        new = defaultdict(set)
        for key, step in zip(self.keys, self.first_steps(self.has).tolist(), strict=True):
            new[step].add(key)
        return dict(new)

    @cached_property
    def is_teachable(self) -> Mask:
        """Whether each KC is one that is taught.

        Nearly any program has the basic ones, and a discovered one may be a mere habit.
        """
        return np.array([not (is_basic(key) or key.startswith(FOUND)) for key in self.keys], bool)

    @cached_property
    def is_prerequisite(self) -> Mask:
        return np.array([key in prerequisites() or key.startswith(OWN) for key in self.keys], bool)

    @cached_property
    def needs(self) -> Mask:
        """The KCs that matter in each program."""
        needs: Mask = (self.shares >= NOTABLE_SHARE) & self.has & self.is_teachable
        return needs

    @cached_property
    def has_examples(self) -> bool:
        return bool(self.is_example.sum() >= _FEWEST_EXAMPLES * len(self.is_example))

    @cached_property
    def taught_at(self) -> Indices:
        """For each KC, the step of the first example that shows it."""
        teaches = self.is_example if self.has_examples else self.is_solved
        return self.first_steps(self.has & teaches[:, None])

    def first_steps(self, matrix: Mask) -> Indices:
        rows, columns = np.nonzero(matrix)
        firsts = np.full(len(self.keys), NEVER)
        np.minimum.at(firsts, columns, self.steps[rows])
        return firsts

    @cached_property
    def ready_at(self) -> Indices:
        """For each activity, the first step at which students may be given it.

        Its prerequisites have been taught by then, and its other KCs have at least come up. What an
        unsolved challenge needs is unknown, so it stays where its author put it.
        """
        rows, columns = np.nonzero(self.needs)
        taught_at = self.taught_at[columns]
        shown_at = np.minimum(taught_at, self.first_steps(self.needs)[columns])
        ready = np.where(self.is_solved, 0, self.steps)
        np.maximum.at(ready, rows, np.where(self.is_prerequisite[columns], taught_at, shown_at))
        return ready

    def needed_by(self, row: int) -> list[str]:
        """The KCs that an activity needs, the largest first, without their parents."""
        columns = np.flatnonzero(self.needs[row])
        keys = [self.keys[at] for at in columns[np.argsort(-self.shares[row, columns])].tolist()]
        parents = {ancestor for key in keys for ancestor in ancestors_of(key)}
        return [key for key in keys if key not in parents]

    def cover(self, row: int, allowed: Mask, scores: Floats) -> Cover:
        """The fewest allowed examples that together show what an activity needs: a set cover.

        One from a later step is taken only for what no earlier one shows. Of equally small sets,
        the one that is most like the activity wins.
        """
        needed = self.needed_by(row)[:_MOST_KCS_COVERED]
        shown = self.has[:, [self.column_of[key] for key in needed]] & allowed[:, None]
        is_later = self.steps > self.steps[row]
        shown[np.ix_(is_later, shown[~is_later].any(axis=0))] = False
        chosen = _smallest_cover(shown, scores)
        examples = {}
        left = dict(enumerate(needed))
        for example in sorted(chosen, key=lambda example: -scores[example]):
            examples[example] = [left.pop(at) for at in list(left) if shown[example, at]]
        return Cover(examples, list(left.values()))


def _smallest_cover(shown: Mask, scores: Floats) -> Sequence[int]:
    """The fewest rows that cover the columns.

    Dynamic programming over subsets of the columns, each of which is a number's bits.
    """
    subsets = shown @ (1 << np.arange(shown.shape[1]))
    best_first = np.argsort(-scores, kind="stable")
    distinct, firsts = np.unique(subsets[best_first], return_index=True)

    def cost(rows: tuple[int, ...]) -> tuple[int, float]:
        return len(rows), -sum(scores[row] for row in rows)

    covers: dict[int, tuple[int, ...]] = {0: ()}
    for subset, row in zip(distinct.tolist(), best_first[firsts].tolist(), strict=True):
        for covered, rows in list(covers.items()):
            rival = covers.get(covered | subset)
            if rival is None or cost((*rows, row)) < cost(rival):
                covers[covered | subset] = (*rows, row)
    return covers[max(covers)]
