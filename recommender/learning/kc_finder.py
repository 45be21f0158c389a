"""KC-Finder: candidate KCs that predict whether code is right and fall along a power law.

A candidate's value is an error rate: the higher, the more the code fails at it.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn

from recommender.discovery.code2vec import CODE_SIZE, Code2Vec
from recommender.discovery.loop import affordable_epochs, reproducibly
from recommender.learning.log import Log, Mask
from recommender.model import Progress, within
from recommender.patterns.path_contexts import PathContexts
from recommender.vectors import Floats, Indices

CANDIDATES = 30
SPLITS = 5
_ALPHA, _GAMMA = 0.97, 3e-5
_FIRST_ERROR, _LEARNING_RATE = 0.7, 0.6  # the power law that every candidate is drawn to
_STUDENTS_PER_BATCH = 8
_PATIENCE, _WORTH_AN_EPOCH = 6, 0.002


class KcFinder(nn.Module):
    def __init__(self, problems: int) -> None:
        super().__init__()
        self.encoder = Code2Vec()
        self.dropout = nn.Dropout(0.3)
        self.detect = nn.Linear(CODE_SIZE, CANDIDATES)
        self.mask = nn.Parameter(0.1 * torch.randn(problems, CANDIDATES))
        self.harm = nn.Parameter(torch.zeros(CANDIDATES))
        self.ease = nn.Parameter(torch.zeros(problems))
        self.offset = nn.Parameter(torch.zeros(()))

    def forward(self, programs: Sequence[PathContexts], problems: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds of being right, and each candidate's value."""
        vectors, _ = self.encoder(programs)
        values = self.detect(self.dropout(vectors)).sigmoid() * self.mask[problems].sigmoid()
        # No candidate may help, or a high value would mean failure in one and success in another.
        harm = (values - 0.25) @ nn.functional.softplus(self.harm)
        return self.offset + self.ease[problems] - harm, values

    def loss(self, programs: Sequence[PathContexts], log: Log) -> Tensor:
        logits, values = self(programs, torch.from_numpy(log.problems))
        truth = torch.from_numpy(log.correct).float()
        steps = torch.from_numpy(log.steps)
        prediction = nn.functional.binary_cross_entropy_with_logits(logits, truth)
        counts = steps.bincount()
        curves = torch.zeros(len(counts), CANDIDATES).index_add(0, steps, values) / counts[:, None]
        law = _FIRST_ERROR * torch.arange(1, len(counts) + 1) ** -_LEARNING_RATE
        curve = (curves - law[:, None]).abs().sum(dim=1).mean()
        loss: Tensor = _ALPHA * prediction + (1 - _ALPHA) * curve + _GAMMA * self.mask.abs().sum()
        return loss

    @torch.no_grad()
    def apply_to(
        self, programs: Sequence[PathContexts], log: Log, rows: Indices
    ) -> tuple[Floats, Floats]:
        self.eval()
        batches = np.array_split(rows, len(rows) // 500 + 1)
        parts = [
            self([programs[at] for at in b.tolist()], torch.from_numpy(log.problems[b]))
            for b in batches
        ]
        logits, values = (torch.cat(column).numpy() for column in zip(*parts, strict=True))
        return logits, values

    @torch.no_grad()
    def attended_lines(self, program: PathContexts) -> dict[int, float]:
        weights = self.encoder([program])[1][0].numpy()
        totals = np.bincount(program.lines.ravel(), np.repeat(weights, 2))
        by_line = totals / totals.max()
        return {line: float(by_line[line]) for line in np.flatnonzero(by_line >= 0.5).tolist()}


@dataclass(frozen=True, eq=False)
class Discovery:
    aucs: list[float]  # on each split's test students
    network: KcFinder  # of the split that did best on its validation students
    q_matrix: Mask
    values: Floats  # for each attempt and candidate


def splits(log: Log, seed: int) -> list[tuple[Indices, Indices, Indices]]:
    """Training, validation and test rows, 3:1:1 by student. Every student is tested once."""
    folds = log.folds(seed, SPLITS)
    turns = ((folds - turn) % SPLITS for turn in range(SPLITS))
    return [(np.flatnonzero(t > 1), np.flatnonzero(t == 1), np.flatnonzero(t == 0)) for t in turns]


def auc(truth: Mask, scores: Floats) -> float | None:
    return float(roc_auc_score(truth, scores)) if 0 < truth.sum() < len(truth) else None


def find_kcs(
    log: Log, programs: Sequence[PathContexts], problems: int, seed: int, progress: Progress
) -> Discovery:
    trained = []
    aucs = []
    with reproducibly(seed):
        for turn, (training, validation, test) in enumerate(splits(log, seed)):
            network = KcFinder(problems)
            on_epoch = partial(within(progress, turn / SPLITS, (turn + 1) / SPLITS), "Finding KCs")
            merit = _fit(network, programs, log, training, validation, on_epoch)
            trained.append((merit, network))
            aucs.append(auc(log.correct[test], network.apply_to(programs, log, test)[0]))
        _, network = max(trained, key=lambda each: each[0])
        values = network.apply_to(programs, log, np.arange(len(log)))[1]
    q_matrix = network.mask.detach().numpy() > 0
    return Discovery([each for each in aucs if each is not None], network, q_matrix, values)


def _fit(
    network: KcFinder,
    programs: Sequence[PathContexts],
    log: Log,
    training: Indices,
    validation: Indices,
    on_epoch: Callable[[float], None],
) -> float:
    """Leaves the weights of the epoch with the best validation AUC, and returns that."""
    slow = [p for name, p in network.named_parameters() if name not in ("ease", "offset")]
    groups: list[dict[str, Any]] = [
        {"params": slow},
        {"params": [network.ease, network.offset], "lr": 0.05},
    ]
    optimiser = torch.optim.Adam(groups, lr=0.005, fused=True)
    students = [training[rows] for rows in log[training].stretches]
    epochs = affordable_epochs(80, len(training), 100_000)
    best = -1.0
    best_epoch = 0
    weights = {}
    for epoch in range(epochs):
        network.train()
        for batch in torch.randperm(len(students)).split(_STUDENTS_PER_BATCH):
            rows = np.concatenate([students[at] for at in batch.tolist()])
            optimiser.zero_grad()
            network.loss([programs[at] for at in rows.tolist()], log[rows]).backward()
            optimiser.step()
        merit = auc(log.correct[validation], network.apply_to(programs, log, validation)[0]) or 0
        if merit > best + _WORTH_AN_EPOCH:
            best = merit
            best_epoch = epoch
            weights = deepcopy(network.state_dict())
        on_epoch((epoch + 1) / epochs)
        if epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(weights)
    return best
