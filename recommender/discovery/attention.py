"""Attention, learned so that programs of one topic stand close together.

An occurrence's attention is the product of a factor for its pattern and one for each context that
it stands in, so one pattern counts for more in an algorithm than in the driver code below it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from recommender.methods.logic import CONTEXT_BITS
from recommender.patterns.context import Context
from recommender.settings import Settings
from recommender.vectors import Floats, Indices

_STEPS = 25
_STEPS_FOR_A_LARGE_COURSE = 50
_BATCH_SIZE = 256
_LEARNING_RATE = 0.1
# Where a course has no topics to learn from, attention stays at these.
_PRIOR = {Context.DRIVER: 0.8, Context.PRINT: 0.5, Context.CHECK: 0.8}


class Sample(NamedTuple):
    """A program's occurrences."""

    columns: Indices
    contexts: Indices
    weights: Floats


class Attention(nn.Module):
    def __init__(self, patterns: int, recipe: Settings) -> None:
        super().__init__()
        self._recipe = recipe
        self.patterns = nn.Parameter(torch.zeros(patterns))
        self.contexts = nn.Parameter(torch.zeros(len(Context)))
        prior = [_PRIOR.get(each, 1) for each in Context]
        self._log_prior = torch.tensor(prior, dtype=torch.float32).log()
        self._bits = torch.from_numpy(CONTEXT_BITS).float()

    def of_patterns(self) -> Tensor:
        """The attention of each pattern: between 0 and 2, and 1 before training."""
        return 2 * self.patterns.sigmoid()

    def of_contexts(self) -> Tensor:
        """The attention of each combination of contexts."""
        return (self._bits @ (self._log_prior + self.contexts)).exp()

    def loss(self, batch: "_Batch") -> Tensor:
        """The supervised contrastive loss: each program picks out the others of its topic."""
        cells = torch.zeros(len(batch.cell_rows)).index_add(
            0, batch.cells, batch.weights * self.of_contexts()[batch.contexts]
        )
        cells = cells * self.of_patterns()[batch.cell_columns]
        size = len(batch.topics)
        lengths = (torch.zeros(size).index_add(0, batch.cell_rows, cells.square()) + 1e-9).sqrt()
        # What only one program of the batch has adds to its length, and to no product.
        shared = torch.zeros(size, batch.width).index_put(batch.places, cells[batch.is_shared])
        vectors = shared / lengths[:, None]

        itself = torch.eye(size, dtype=torch.bool)
        logits = (vectors @ vectors.T / self._recipe.attention_temperature).masked_fill(
            itself, -1e4
        )
        mates = (batch.topics[:, None] == batch.topics) & ~itself
        losses = -(logits.log_softmax(dim=1) * mates).sum(dim=1) / mates.sum(dim=1).clamp(min=1)
        # Against the sum over programs, so that attention moves only as far as many agree.
        pull = self._recipe.pull_of_patterns * self.patterns.square().sum()
        return losses.sum() + pull + self._recipe.pull_of_contexts * self.contexts.square().sum()


class _Batch:
    """Occurrences, summed into the cells of a matrix of programs by patterns."""

    def __init__(self, programs: Sequence[Sample], topics: Indices, patterns: int) -> None:
        columns, contexts, weights = map(np.concatenate, zip(*programs, strict=True))
        rows = np.repeat(np.arange(len(programs)), [len(each.columns) for each in programs])
        distinct, cells = np.unique(rows * patterns + columns, return_inverse=True)
        cell_rows, cell_columns = np.divmod(distinct, patterns)
        is_shared = np.bincount(cell_columns)[cell_columns] > 1
        used, places = np.unique(cell_columns[is_shared], return_inverse=True)

        self.topics = torch.from_numpy(topics)
        self.width = len(used)
        self.contexts = torch.from_numpy(contexts).long()
        self.weights = torch.from_numpy(weights).float()
        self.cells = torch.from_numpy(cells)
        self.is_shared = torch.from_numpy(is_shared)
        self.cell_rows = torch.from_numpy(cell_rows)
        self.cell_columns = torch.from_numpy(cell_columns)
        self.places = torch.from_numpy(cell_rows[is_shared]), torch.from_numpy(places)


def learn_attention(
    programs: Sequence[Sample],
    topics: Sequence[str | None],
    patterns: int,
    recipe: Settings,
    on_step: Callable[[float], None],
) -> tuple[Floats, Floats]:
    """A factor for each pattern, and one for each combination of contexts."""
    labelled = np.flatnonzero(
        [bool(t and len(p.columns)) for p, t in zip(programs, topics, strict=True)]
    )
    names, codes = np.unique(np.array(topics, str)[labelled], return_inverse=True)
    network = Attention(patterns, recipe)
    batch = None
    is_large = len(labelled) > _BATCH_SIZE
    steps = _STEPS_FOR_A_LARGE_COURSE if is_large else _STEPS
    can_learn = len(names) > 1 and recipe.learns_attention
    optimiser = torch.optim.Adam(network.parameters(), lr=_LEARNING_RATE)
    for step in range(steps if can_learn else 0):
        if is_large or not batch:
            chosen = torch.randperm(len(labelled))[:_BATCH_SIZE].numpy()
            batch = _Batch([programs[at] for at in labelled[chosen]], codes[chosen], patterns)
        optimiser.zero_grad()
        network.loss(batch).backward()
        optimiser.step()
        on_step((step + 1) / steps)
    with torch.no_grad():
        return network.of_patterns().numpy(), network.of_contexts().numpy()
