"""Attention over fine KCs, learned so that programs of one topic stand close together."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from recommender.vectors import Floats

_STEPS = 60
_BATCH_SIZE = 192
_TEMPERATURE = 0.1
# Weighed against the sum over programs, so that attention moves only as far as many agree.
_PULL_TO_EVEN = 0.25


class PatternAttention(nn.Module):
    def __init__(self, patterns: int) -> None:
        super().__init__()
        self.logits = nn.Parameter(torch.zeros(patterns))

    def forward(self) -> Tensor:
        """Between 0 and 2, and 1 before training."""
        return 2 * self.logits.sigmoid()

    def loss(self, programs: sparse.csr_array, topics: Tensor) -> Tensor:
        """The supervised contrastive loss: each program picks out the others of its topic."""
        used = np.unique(programs.indices)
        counts = torch.from_numpy(programs[:, used].toarray())
        vectors = nn.functional.normalize(counts * self()[used])
        itself = torch.eye(len(topics), dtype=torch.bool)
        odds = (vectors @ vectors.T / _TEMPERATURE).masked_fill(itself, -1e4).log_softmax(dim=1)
        mates = (topics[:, None] == topics) & ~itself
        surprise = -(odds * mates).sum(dim=1) / mates.sum(dim=1).clamp(min=1)
        return surprise.sum() + _PULL_TO_EVEN * self.logits.square().sum()


def learn_attention(
    programs: sparse.csr_array, topics: Sequence[str | None], on_step: Callable[[float], None]
) -> Floats:
    """A factor for each column. With fewer than two topics, attention stays even."""
    labelled = np.flatnonzero([bool(topic) for topic in topics])
    names, codes = np.unique([topic for topic in topics if topic], return_inverse=True)
    network = PatternAttention(programs.shape[1])
    optimiser = torch.optim.Adam(network.parameters(), lr=0.05)
    for step in range(_STEPS if len(names) > 1 else 0):
        batch = torch.randperm(len(labelled))[:_BATCH_SIZE].numpy()
        optimiser.zero_grad()
        network.loss(programs[labelled[batch]], torch.from_numpy(codes[batch])).backward()
        optimiser.step()
        on_step((step + 1) / _STEPS)
    attention: Floats = network().detach().numpy()
    return attention
