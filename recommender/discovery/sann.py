"""SANN: attention over a program's parts, trained to tell its topic."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from recommender.discovery.loop import affordable_epochs, fit_with_early_stopping
from recommender.discovery.splitting import split_by_label
from recommender.patterns.vocabulary import Indexed

EMBEDDING_SIZE = 64
_PARTS_PER_RUN = 3_000_000
# Two or three subtrees are enough to tell a topic, but not to tell its programs apart.
_ENTROPY_BONUS = 0.3


class Sann(nn.Module):
    def __init__(self, tokens: int, shapes: int, topics: int) -> None:
        super().__init__()
        self.nodes = nn.EmbeddingBag(tokens, EMBEDDING_SIZE, mode="sum", padding_idx=0)
        self.wholes = nn.Embedding(shapes, EMBEDDING_SIZE, padding_idx=0)
        self.join = nn.Linear(2 * EMBEDDING_SIZE, EMBEDDING_SIZE)
        self.attend = nn.Linear(EMBEDDING_SIZE, 1, bias=False)
        self.classify = nn.Linear(EMBEDDING_SIZE, topics)

    def parts(self, programs: Sequence[Indexed]) -> tuple[Tensor, Tensor]:
        """The embedding of each part and its attention, padded to the longest program."""
        tokens = torch.from_numpy(np.concatenate([program.tokens for program in programs]))
        shapes = torch.from_numpy(np.concatenate([program.shapes for program in programs]))
        embedded = torch.tanh(self.join(torch.cat([self.nodes(tokens), self.wholes(shapes)], 1)))
        sizes = [len(program.shapes) for program in programs]
        logits = pad_sequence(list(self.attend(embedded).split(sizes)), True, -torch.inf)
        return pad_sequence(list(embedded.split(sizes)), True), logits.softmax(dim=1)

    def loss(self, programs: Sequence[Indexed], topics: Tensor) -> Tensor:
        embedded, attention = self.parts(programs)
        logits = self.classify((attention * embedded).sum(dim=1))
        entropy = -(attention * attention.clamp(min=1e-9).log()).sum(dim=(1, 2)).mean()
        return nn.functional.cross_entropy(logits, topics) - _ENTROPY_BONUS * entropy


def train_sann(
    programs: Sequence[Indexed],
    topics: Sequence[str | None],
    sizes: tuple[int, int],
    seed: int,
    on_epoch: Callable[[float], None],
) -> Sann:
    """Train SANN on topics.

    With fewer than two topics there is nothing to learn, and attention stays even.
    """
    labelled = [(p, t) for p, t in zip(programs, topics, strict=True) if t and len(p.shapes)]
    classes = {topic: at for at, topic in enumerate(dict.fromkeys(t for _, t in labelled))}
    network = Sann(*sizes, topics=max(len(classes), 1))
    nn.init.zeros_(network.attend.weight)
    if len(classes) < 2:
        return network

    def loss(batch: Sequence[tuple[Indexed, str]]) -> Tensor:
        truth = torch.tensor([classes[topic] for _, topic in batch])
        return network.loss([program for program, _ in batch], truth)

    training, validation = split_by_label([topic for _, topic in labelled], seed)
    parts = sum(len(program.shapes) for program, _ in labelled)
    fit_with_early_stopping(
        network,
        loss,
        [labelled[at] for at in training],
        [labelled[at] for at in validation],
        epochs=affordable_epochs(200, parts, _PARTS_PER_RUN),
        patience=20,
        on_epoch=on_epoch,
    )
    return network
