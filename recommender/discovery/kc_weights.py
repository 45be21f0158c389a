"""A weight for each built-in KC and each kind of other evidence, learned from judgements.

A pair's chance of being good is logistic in its lead over the query's other near candidates. Each
judge has a leniency and a rate of mistakes, learned along with the weights, as in Raykar et al.,
"Learning From Crowds" (2010). A Gaussian prior holds every weight near 1.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from recommender.discovery.loop import reproducibly
from recommender.judgements import TEMPERATURE, Judgement
from recommender.model import Model
from recommender.patterns.evidence import GROUPS
from recommender.ranking import Index, best
from recommender.vectors import Floats, Indices, Mask, Vector, patterns_of

_RIVALS = 12
_STEPS = 40
_LEARNING_RATE = 0.06
_PULL_OF_KCS = 3.0
_PULL_OF_EVIDENCE = 1.0  # every pair has some, so there is more to learn it from
_PULL_OF_JUDGES = 0.3
_USUAL_MISTAKES = 0.1
_LARGEST_FACTOR = 2.5


class _Pairs:
    """Scores of fixed pairs as a function of the weights, as `Model.weighted` applies them."""

    def __init__(
        self, model: Model, vectors: Sequence[Vector], left: Indices, right: Indices
    ) -> None:
        used, places = np.unique([left, right], return_inverse=True)
        chosen = [vectors[row] for row in used.tolist()]
        self._left, self._right = torch.from_numpy(places.reshape(2, -1))
        self._lengths = torch.tensor([vector.length for vector in chosen])
        # A cell is one pattern of one program, which may be divided among several groups.
        patterns = [vector.by_pattern.ids for vector in chosen]
        starts = np.cumsum([0, *map(len, patterns)])
        cells = [
            start + np.searchsorted(own, patterns_of(vector.ids))
            for vector, own, start in zip(chosen, patterns, starts, strict=False)
        ]
        whole = Vector.joined(chosen)
        self._cells = torch.from_numpy(np.concatenate(cells))
        self._groups = torch.from_numpy(model.owners_of(whole.ids))
        self._weights = torch.from_numpy(whole.weights)
        self._programs = torch.from_numpy(np.repeat(np.arange(len(chosen)), np.diff(starts)))
        terms = []
        for pair, (a, b) in enumerate(zip(self._left.tolist(), self._right.tolist(), strict=True)):
            _, in_a, in_b = np.intersect1d(patterns[a], patterns[b], True, return_indices=True)
            terms.append(np.array([np.full(len(in_a), pair), starts[a] + in_a, starts[b] + in_b]))
        self._term_pairs, self._left_cells, self._right_cells = torch.from_numpy(np.hstack(terms))

    def scores(self, factors: Tensor) -> Tensor:
        weighted = self._weights * factors[self._groups]
        cells = torch.zeros(len(self._programs)).index_add(0, self._cells, weighted)
        squares = torch.zeros(len(self._lengths)).index_add(0, self._programs, cells.square())
        scales = self._lengths / (squares + 1e-9).sqrt()
        terms = cells[self._left_cells] * cells[self._right_cells]
        products = torch.zeros(len(self._left)).index_add(0, self._term_pairs, terms)
        return products * scales[self._left] * scales[self._right]


class _Ranker(nn.Module):
    def __init__(self, owners: Sequence[str], judges: int) -> None:
        super().__init__()
        self.log_factors = nn.Parameter(torch.zeros(len(owners)))
        self.leniency = nn.Parameter(torch.zeros(judges))
        self.carelessness = nn.Parameter(torch.zeros(judges))
        pulls = [_PULL_OF_EVIDENCE if key in GROUPS else _PULL_OF_KCS for key in owners]
        self._pulls = torch.tensor(pulls)

    def factors(self) -> Tensor:
        return self.log_factors.exp().clamp(1 / _LARGEST_FACTOR, _LARGEST_FACTOR)

    def loss(self, scores: Tensor, labels: Tensor, judges: Tensor) -> Tensor:
        """The negative log posterior.

        `scores` has a row for each judgement: its pair's score, and then its rivals'.
        """
        logits = scores / TEMPERATURE
        lead = logits[:, 0] - logits[:, 1:].logsumexp(dim=1)
        is_good = (lead + 5 * self.leniency[judges]).sigmoid()
        # From none to a half, at which a judge's answers are coin tosses and teach nothing.
        usual = torch.logit(torch.tensor(2 * _USUAL_MISTAKES))
        mistakes = (usual + 3 * self.carelessness[judges]).sigmoid() / 2
        says_good = mistakes + (1 - 2 * mistakes) * is_good
        misfit = nn.functional.binary_cross_entropy(says_good, labels, reduction="sum")
        quirks = self.leniency.square().sum() + self.carelessness.square().sum()
        return misfit + self._pulls @ self.log_factors.square() + _PULL_OF_JUDGES * quirks


def learn_kc_weights(
    model: Model, vectors: Sequence[Vector], kinds: Mask, judgements: Sequence[Judgement]
) -> Floats:
    """A factor for each of the model's `owners`. A pair's rivals are of its `other`'s kind."""
    candidates = _with_rivals(Index(vectors), kinds, judgements)
    queries = np.repeat([each.query for each in judgements], candidates.shape[1])
    pairs = _Pairs(model, vectors, queries, candidates.ravel())
    names, judges = np.unique([each.judge for each in judgements], return_inverse=True)
    labels = torch.tensor([each.label for each in judgements], dtype=torch.float32)
    with reproducibly(0):
        ranker = _Ranker(model.owners, len(names))
        optimiser = torch.optim.Adam(ranker.parameters(), lr=_LEARNING_RATE)
        for _ in range(_STEPS):
            optimiser.zero_grad()
            scores = pairs.scores(ranker.factors()).reshape(candidates.shape)
            ranker.loss(scores, labels, torch.from_numpy(judges)).backward()
            optimiser.step()
    return ranker.factors().detach().numpy()


def _with_rivals(index: Index, kinds: Mask, judgements: Sequence[Judgement]) -> Indices:
    """A row for each judgement: its `other`, and then the query's nearest other candidates."""
    rivals = min(_RIVALS, len(index))
    rows = []
    for query, other, *_ in judgements:
        allowed = kinds == kinds[other]
        allowed[[query, other]] = False
        nearest = best(1 + index.scores_of(query), allowed, rivals) or [other]
        # A small course has too few, and the farthest then stands in for the rest.
        rows.append([other, *nearest, *nearest[-1:] * (rivals - len(nearest))])
    return np.array(rows)
