"""The default model: patterns under learned attention, with a little evidence from elsewhere."""

from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from recommender.cues import Cues, Lexicon
from recommender.model import Document, Encoding, Mark, Model, Thresholds
from recommender.patterns.context import Context
from recommender.patterns.evidence import GROUPS, Evidence
from recommender.patterns.fine import Family
from recommender.patterns.scaffolding import scaffolding_in
from recommender.ranking import Index
from recommender.second_stage import chance_of, fitted_weights, score_for
from recommender.settings import Settings
from recommender.vectors import (
    Floats,
    Ids,
    Indices,
    Mask,
    Vector,
    dimension,
    patterns_of,
)

_LEXICON_TABLES = ("terms", "shown", "asked")
THRESHOLDS = Thresholds(weak_below=score_for(chance=0.6), strong_from=score_for(chance=0.9))

# For each combination of contexts, which of them it holds.
CONTEXT_BITS = (np.arange(2 ** len(Context))[:, None] >> np.arange(len(Context))) & 1


class Counts(NamedTuple):
    """The rows of a program's pattern table that count, before attention and rarity."""

    rows: Indices
    ids: Ids
    contexts: Indices
    weights: Floats


class LogicModel(Model):
    """The default model.

    Its arrays are sparse vectors: weights, a centre for each topic, and a sample of programs.
    """

    @cached_property
    def recipe(self) -> Settings:
        return Settings(**self.settings["recipe"])

    def encode(self, document: Document) -> Encoding:
        vector = self.vector(document)
        if not document.code:
            return Encoding(vector)
        counts = self.count_patterns(document)
        weights = self._attended(counts)
        # Each mark gets its part of its dimension's weight.
        weights *= vector.at(counts.ids) / Vector.summed(counts.ids, weights).at(counts.ids)
        lines = document.features.patterns.lines[counts.rows]
        marks = list(map(Mark, counts.ids.tolist(), lines.tolist(), weights.tolist()))
        return Encoding(vector, marks, document.tree)

    def vector(self, document: Document) -> Vector:
        """The first stage's vector: patterns, words and topic, each with its share."""
        logic = self.logic_of(document)
        wording = self.wording_of(document)
        wording_share = self.settings["wording_share"]
        topic_share = self.settings["topic_share"]
        substance = min(1, len(logic.ids) / self.recipe.patterns_of_substance)
        if not document.code:
            # Its logic is mostly a guess from its words. Any starter code adds a little.
            guess = self._guessed_logic(wording, document.topic)
            logic = (guess + logic * (substance / 3)).scaled_to(max(guess.length, substance / 2))
            wording_share = self.recipe.wording_of_the_unsolved
            substance = 1
        vector = logic * sqrt(1 - wording_share - topic_share) + wording * sqrt(wording_share)
        if topic_share and len(logic.ids):
            vector += self._topics(document.topic, logic + wording) * sqrt(topic_share)
        # A fragment, or a program that is near everything, should not come first for all.
        vector *= sqrt(substance) * self._distinctness(logic)
        return vector.without_zeros()

    def cues(self, document: Document) -> Cues:
        features = document.features
        new = self.settings["introduced"].get(document.topic or "", ())
        return self._lexicon.cues(features.terms, features.kc_shares, new)

    @property
    def first_weights(self) -> Floats:
        return fitted_weights()

    @property
    def first_thresholds(self) -> Thresholds:
        return THRESHOLDS

    def chance_of(self, score: float) -> float:
        return chance_of(score)

    def store_lexicon(self, lexicon: Lexicon) -> None:
        for name in _LEXICON_TABLES:
            self.store(f"lexicon.{name}", getattr(lexicon, name))
        self.settings["lexicon"] = [lexicon.unseen, lexicon.usual_length]

    @cached_property
    def _lexicon(self) -> Lexicon:
        terms, shown, asked = (self.stored(f"lexicon.{name}") for name in _LEXICON_TABLES)
        return Lexicon(terms, shown, asked, *self.settings["lexicon"])

    def logic_of(self, document: Document) -> Vector:
        counts = self.count_patterns(document)
        return self._weighed(Vector.summed(counts.ids, self._attended(counts)), "patterns")

    def wording_of(self, document: Document) -> Vector:
        return self._weighed(self.count_words(document), "words")

    def count_patterns(self, document: Document) -> Counts:
        table = document.features.patterns
        weights = self._family_weights[table.families] * table.weights
        weights[self._is_scaffolding(document, table.lines)] = 0
        rows = np.flatnonzero(weights)
        _, places = np.unique(table.ids[rows], return_inverse=True)
        times = np.bincount(places)[places]
        damped = weights[rows] * (1 + self.recipe.repeat_bonus * np.log(times)) / times
        return Counts(rows, table.ids[rows], table.contexts[rows], damped)

    def count_words(self, document: Document) -> Vector:
        wording = document.features.wording
        kept = ~self._is_scaffolding(document, wording.lines)
        counts = Vector.summed(wording.ids[kept], wording.weights[kept])
        times = counts.by_pattern.at(patterns_of(counts.ids))
        damping: Floats = (1 + np.log(times)) / times
        return counts * damping

    def nearby_likeness(self, logic: Vector) -> float:
        """A program's mean score with the most alike part of the course, without itself."""
        scores = np.sort(self._sample_logic.scores(logic))[:-1]
        nearby = scores[-max(3, round(self.recipe.nearby_share * len(scores))) :]
        return float(nearby.mean()) if len(nearby) else 0

    def stored(self, name: str) -> Vector:
        return Vector(self.arrays[f"{name}.ids"], self.arrays[f"{name}.weights"])

    def store(self, name: str, vector: Vector) -> None:
        self.arrays.update({f"{name}.ids": vector.ids, f"{name}.weights": vector.weights})

    def stored_list(self, name: str) -> list[Vector]:
        ends = self.arrays[f"{name}.ends"]
        whole = self.stored(name)
        pieces = zip(np.split(whole.ids, ends), np.split(whole.weights, ends), strict=True)
        return [Vector(ids, weights) for ids, weights in pieces][:-1]

    def store_list(self, name: str, vectors: list[Vector]) -> None:
        self.arrays[f"{name}.ends"] = np.cumsum([len(each.ids) for each in vectors], dtype=np.int64)
        self.store(name, Vector.joined(vectors))

    @cached_property
    def _family_weights(self) -> Floats:
        return np.array([self.recipe.family_weights[each] for each in Family])

    @cached_property
    def _shared_code(self) -> frozenset[int]:
        return frozenset(self.settings["shared_code"])

    @cached_property
    def _sample(self) -> list[Vector]:
        return self.stored_list("sample.logic")

    @cached_property
    def _sample_logic(self) -> Index:
        return Index(self._sample)

    @cached_property
    def _sample_wording(self) -> Index:
        return Index(self.stored_list("sample.wording"))

    @cached_property
    def _centres(self) -> Index:
        return Index(self.stored_list("centres"))

    def _is_scaffolding(self, document: Document, lines: Indices) -> Mask:
        found = np.zeros(len(lines), bool)
        if self.recipe.sets_scaffolding_aside:
            for piece in scaffolding_in(document.features.pieces, self._shared_code):
                found |= (piece.lines.start <= lines) & (lines < piece.lines.stop)
        return found

    def _attended(self, counts: Counts) -> Floats:
        weights: Floats = counts.weights * self.arrays["context_attention"][counts.contexts]
        return weights

    def _weighed(self, counts: Vector, table: str) -> Vector:
        weights = self.stored(table).at(patterns_of(counts.ids), self.settings["unseen"][table])
        return (counts * weights).scaled_to(1)

    def _guessed_logic(self, wording: Vector, topic: str | None) -> Vector:
        """What such words go with in this course: the logic of the programs worded most alike.

        The less alike even those are, the shorter the guess.
        """
        is_of_its_topic = np.array([each == topic for each in self.settings["sample_topics"]], bool)
        likeness = self._sample_wording.scores(wording)
        if topic:
            likeness[is_of_its_topic] *= 2
        nearest = np.argsort(-likeness, kind="stable")[: self.recipe.sources_of_a_guess]
        mix = Vector.joined([self._sample[at] * likeness[at] ** 2 for at in nearest])
        confidence = min(1, likeness.max(initial=0) / self.recipe.worded_alike)
        return Vector.summed(mix.ids, mix.weights).scaled_to(confidence)

    def _distinctness(self, logic: Vector) -> float:
        """A discount for a program that is near everything, and would always come first."""
        usual = self.settings["usual_likeness"]
        ratio = (usual + 0.05) / (self.nearby_likeness(logic) + 0.05)
        return float(min(1, ratio) ** self.recipe.generic_discount)

    def _topics(self, label: str | None, vector: Vector) -> Vector:
        """The topic's part of a vector.

        An activity without a topic borrows those whose programs it resembles.
        """
        chances = {label: 1.0} if label else {}
        if not label:
            likely = softmax(
                self._centres.scores(vector.scaled_to(1)) / self.recipe.topic_temperature
            )
            chances = {self.settings["topics"][at]: likely[at] for at in np.argsort(-likely)[:3]}
        group = GROUPS.index(Evidence.TOPIC.name)
        return Vector.of({dimension(group, f"topic {t}"): p for t, p in chances.items()}).scaled_to(
            1
        )
