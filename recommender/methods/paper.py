"""The paper's model as it is applied: the forward passes of its two networks, in NumPy."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from recommender.model import Document, Encoding, Mark, Model
from recommender.patterns.subtrees import Pattern, subtrees
from recommender.patterns.vocabulary import Indexed, Vocabulary
from recommender.vectors import Floats, Vector

# The paper's "20% threshold", read as a share of the program's highest attention.
ATTENTION_THRESHOLD = 0.2


class Retained(NamedTuple):
    patterns: list[Pattern]
    embedded: Floats
    attention: Floats  # 1 for the program's most attended subtree


class PaperModel(Model):
    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.settings["tokens"], self.settings["shapes"])

    def encode(self, document: Document) -> Encoding:
        found = self.assign(document)
        ids = self.arrays["ids"]
        idf = self.arrays["idf"]
        vector = Vector.of({int(ids[cluster]): idf[cluster] for cluster, _, _ in found})
        marks = [Mark(int(ids[k]), each.node.span.first_line, a) for k, each, a in found]
        return Encoding(vector.scaled_to(1), marks, document.tree)

    def assign(self, document: Document) -> list[tuple[int, Pattern, float]]:
        """The cluster of each retained subtree, with that subtree and its attention."""
        patterns = subtrees(document.tree)
        centres = self.arrays["centres"]
        if not patterns or not len(centres):
            return []
        kept = self.retain(patterns)
        closeness = self.latent(kept.embedded) @ centres.T - np.square(centres).sum(axis=1) / 2
        clusters = closeness.argmax(axis=1).tolist()
        return list(zip(clusters, kept.patterns, kept.attention.tolist(), strict=True))

    def retain(self, patterns: Sequence[Pattern]) -> Retained:
        embedded, attention = self.attend(self.vocabulary.index(patterns))
        attention = attention / attention.max()
        kept = np.flatnonzero(attention >= ATTENTION_THRESHOLD)
        return Retained([patterns[at] for at in kept.tolist()], embedded[kept], attention[kept])

    def attend(self, program: Indexed) -> tuple[Floats, Floats]:
        """SANN's embedding of each subtree, and its attention."""
        nodes = self.arrays["sann.nodes.weight"][program.tokens].sum(axis=1)
        wholes = self.arrays["sann.wholes.weight"][program.shapes]
        embedded = np.tanh(self._linear("sann.join", np.hstack([nodes, wholes])))
        return embedded, softmax(embedded @ self.arrays["sann.attend.weight"][0])

    def latent(self, embedded: Floats) -> Floats:
        """The VAE's mean for each step of a sequence."""
        lstm = {
            name: self.arrays[f"vae.encoder.{name}_l0"]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        }
        inputs = embedded @ lstm["weight_ih"].T + lstm["bias_ih"] + lstm["bias_hh"]
        hidden = cell = np.zeros(lstm["weight_hh"].shape[1], np.float32)
        context = []
        for step in inputs:
            admit, keep, candidate, emit = (step + lstm["weight_hh"] @ hidden).reshape(4, -1)
            cell = expit(keep) * cell + expit(admit) * np.tanh(candidate)
            hidden = expit(emit) * np.tanh(cell)
            context.append(hidden)
        return self._linear("vae.mean", np.array(context))

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self.arrays[f"{layer}.weight"].T + self.arrays[f"{layer}.bias"]
        return outputs
