"""How far a course's own judgements move the weights of the second stage.

A pair's chance of being good is logistic in its lead over the query's other near candidates. Each
judge has a leniency and a rate of mistakes, learned along with the weights, as in Raykar et al.,
"Learning From Crowds" (2010). A Gaussian prior holds every weight near where it started.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from recommender.candidates import Field
from recommender.discovery.loop import reproducibly
from recommender.judgements import Judgement
from recommender.second_stage import STEEPNESS, Pairs
from recommender.signals import Signal
from recommender.vectors import Floats, Indices, Mask

_RIVALS = 12
_STEPS = 40
_LEARNING_RATE = 0.06
_UNIT = 0.06  # the shift of a weight that the prior takes for usual
_PULL_OF_WEIGHTS = 1
_PULL_OF_JUDGES = 0.3
_USUAL_MISTAKES = 0.1


class _Ranker(nn.Module):
    def __init__(self, weights: Floats, judges: int) -> None:
        super().__init__()
        self._weights = torch.tensor(weights, dtype=torch.float32)
        self.shifts = nn.Parameter(torch.zeros(len(Signal)))
        self.leniency = nn.Parameter(torch.zeros(judges))
        self.carelessness = nn.Parameter(torch.zeros(judges))

    def scores(self, pairs: Pairs) -> Tensor:
        weights = (self._weights + _UNIT * self.shifts).clamp(min=0)
        return (torch.from_numpy(pairs.signals) * weights[pairs.situations]).sum(dim=1)

    def loss(self, scores: Tensor, labels: Tensor, judges: Tensor) -> Tensor:
        """The negative log posterior.

        `scores` has a row for each judgement: its pair's score, and then its rivals'.
        """
        lead = STEEPNESS * (scores[:, 0] - scores[:, 1:].mean(dim=1))
        is_good = (lead + 5 * self.leniency[judges]).sigmoid()
        # From none to a half, at which a judge's answers are coin tosses and teach nothing.
        usual = torch.logit(torch.tensor(2 * _USUAL_MISTAKES))
        mistakes = (usual + 3 * self.carelessness[judges]).sigmoid() / 2
        says_good = mistakes + (1 - 2 * mistakes) * is_good
        misfit = nn.functional.binary_cross_entropy(says_good, labels, reduction="sum")
        quirks = self.leniency.square().sum() + self.carelessness.square().sum()
        return misfit + _PULL_OF_WEIGHTS * self.shifts.square().sum() + _PULL_OF_JUDGES * quirks


def learn_shifts(
    field: Field, weights: Floats, kinds: Mask, judgements: Sequence[Judgement]
) -> Floats:
    """What to add to each signal's weight. A pair's rivals are of its `other`'s kind."""
    others = np.array([_with_rivals(field, weights, kinds, each) for each in judgements])
    queries = np.repeat([each.query for each in judgements], others.shape[1])
    pairs = field.pairs(queries, others.ravel())
    names, judges = np.unique([each.judge for each in judgements], return_inverse=True)
    labels = torch.tensor([each.label for each in judgements], dtype=torch.float32)
    with reproducibly(0):
        ranker = _Ranker(weights, len(names))
        optimiser = torch.optim.Adam(ranker.parameters(), lr=_LEARNING_RATE)
        for _ in range(_STEPS):
            optimiser.zero_grad()
            scores = ranker.scores(pairs).reshape(others.shape)
            ranker.loss(scores, labels, torch.from_numpy(judges)).backward()
            optimiser.step()
    shifts: Floats = _UNIT * ranker.shifts.detach().numpy()
    return shifts


def _with_rivals(field: Field, weights: Floats, kinds: Mask, judgement: Judgement) -> Indices:
    """The judgement's `other`, and then the query's best other candidates."""
    allowed = kinds == kinds[judgement.other]
    allowed[judgement.other] = False
    rows, pairs = field.candidates(judgement.query, allowed)
    rivals = rows[np.argsort(-pairs.scores(weights), kind="stable")][:_RIVALS]
    listed = np.append(judgement.other, rivals)
    # A small course has too few, and the last then stands in for the rest.
    return np.pad(listed, (0, 1 + _RIVALS - len(listed)), "edge")
