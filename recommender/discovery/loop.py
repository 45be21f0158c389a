"""The training loop that the networks share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import TypeVar

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor, nn

from recommender.model import Arrays

Sample = TypeVar("Sample")
BATCH_SIZE = 32


@contextmanager
def reproducibly(seed: int) -> Iterator[None]:
    """Seed torch and use one thread, because the order of a parallel sum depends on the machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]), threadpool_limits(1):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def fit_with_early_stopping(
    network: nn.Module,
    loss: Callable[[Sequence[Sample]], Tensor],
    training: Sequence[Sample],
    validation: Sequence[Sample],
    *,
    epochs: int,
    patience: int,
    on_epoch: Callable[[float], None],
    learning_rate: float = 0.001,
) -> None:
    """Leave `network` with the weights that did best on `validation`."""
    optimiser = torch.optim.Adamax(network.parameters(), lr=learning_rate)
    best_loss = float("inf")
    best_epoch = 0
    best_weights = deepcopy(network.state_dict())
    for epoch in range(epochs):
        network.train()
        for batch in torch.randperm(len(training)).split(BATCH_SIZE):
            optimiser.zero_grad()
            loss([training[at] for at in batch.tolist()]).backward()
            optimiser.step()
        network.eval()
        with torch.no_grad():
            current = float(loss(validation or training[:BATCH_SIZE]))
        if current < best_loss:
            best_loss = current
            best_epoch = epoch
            best_weights = deepcopy(network.state_dict())
        on_epoch((epoch + 1) / epochs)
        if epoch - best_epoch >= patience:
            break
    network.load_state_dict(best_weights)


def affordable_epochs(most: int, items: int, budget: int) -> int:
    """The number of epochs. A large course needs fewer passes for the same number of updates."""
    return max(2, min(most, budget // max(items, 1)))


def export(network: nn.Module, prefix: str = "") -> Arrays:
    return {prefix + name: value.numpy() for name, value in network.state_dict().items()}
