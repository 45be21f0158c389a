"""The code2vec encoder: attention over a program's path contexts."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from recommender.patterns.path_contexts import BUCKETS, PathContexts

CODE_SIZE = 64
_PART_SIZE = 24


class Code2Vec(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.leaves = nn.Embedding(BUCKETS, _PART_SIZE)
        self.paths = nn.Embedding(BUCKETS, _PART_SIZE)
        # Small at first, so that what training never saw adds no noise.
        for embedding in (self.leaves, self.paths):
            nn.init.normal_(embedding.weight, std=0.05)
        self.combine = nn.Linear(3 * _PART_SIZE, CODE_SIZE)
        self.attend = nn.Linear(CODE_SIZE, 1, bias=False)

    def forward(self, programs: Sequence[PathContexts]) -> tuple[Tensor, Tensor]:
        """A vector for each program, and its attention over its contexts, padded with zeros."""
        ids = pad_sequence([torch.from_numpy(program.ids) for program in programs], True)
        real = ids[..., 1] > 0
        start, path, end = ids[real].T
        parts = torch.cat([self.leaves(start), self.paths(path), self.leaves(end)], dim=1)
        contexts = torch.tanh(self.combine(parts))
        logits = torch.full(real.shape, -torch.inf).masked_scatter(real, self.attend(contexts))
        attention = logits.softmax(dim=1)
        weighted = contexts * attention[real][:, None]
        vectors = torch.zeros(len(programs), CODE_SIZE).index_add(0, real.nonzero()[:, 0], weighted)
        return vectors, attention
