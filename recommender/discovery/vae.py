"""The LSTM beta-VAE, which encodes each retained subtree in the context of those before it."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from recommender.discovery.loop import affordable_epochs, fit_with_early_stopping
from recommender.discovery.sann import EMBEDDING_SIZE
from recommender.discovery.splitting import split_by_label
from recommender.vectors import Floats

LATENT_SIZE = 128
BETA = 0.01
_STEPS_PER_RUN = 600_000
_MAX_LENGTH = 100

Sample = tuple[Floats, Floats]  # a program's subtree embeddings and their attention


class ContextVae(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.encoder = nn.LSTM(EMBEDDING_SIZE, EMBEDDING_SIZE, batch_first=True)
        self.mean = nn.Linear(EMBEDDING_SIZE, LATENT_SIZE)
        self.log_variance = nn.Linear(EMBEDDING_SIZE, LATENT_SIZE)
        self.decoder = nn.LSTM(LATENT_SIZE, EMBEDDING_SIZE, batch_first=True)
        self.reconstruct = nn.Linear(EMBEDDING_SIZE, EMBEDDING_SIZE)

    def forward(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        context, _ = self.encoder(self.dropout(embedded))
        return self.mean(context), self.log_variance(context)

    def loss(self, batch: Sequence[Sample]) -> Tensor:
        embedded, attention = (
            pad_sequence([torch.from_numpy(array[:_MAX_LENGTH]) for array in column], True)
            for column in zip(*batch, strict=True)
        )
        mean, log_variance = self(embedded)
        latent = mean
        if self.training:
            latent = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        error = (self.reconstruct(self.decoder(latent)[0]) - embedded).square().sum(dim=2)
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(dim=2) / 2
        # Padding has no attention, so it drops out here.
        loss: Tensor = ((error + BETA * divergence) * attention).sum() / attention.sum()
        return loss


def train_vae(
    samples: Sequence[Sample], seed: int, on_epoch: Callable[[float], None]
) -> ContextVae:
    network = ContextVae()
    if samples:
        training, validation = split_by_label([None] * len(samples), seed)
        steps = sum(min(len(attention), _MAX_LENGTH) for _, attention in samples)
        fit_with_early_stopping(
            network,
            network.loss,
            [samples[at] for at in training],
            [samples[at] for at in validation],
            epochs=affordable_epochs(50, steps, _STEPS_PER_RUN),
            patience=10,
            on_epoch=on_epoch,
        )
    return network
