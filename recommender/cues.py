"""What an activity asks for as a task, and what it offers as an example.

Both are sparse vectors whose groups are signals. A signal's value for a pair is the dot product of
the task's and the example's parts of that group.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from recommender.kcs.outline import name_of
from recommender.kcs.tagging import WORTH
from recommender.kcs.vocabulary import asked_for_in, kc_of
from recommender.patterns.table import pattern_of_kc
from recommender.patterns.wording import word_pattern, words
from recommender.signals import COLUMN, Signal
from recommender.syntax.tree import IMPLIED, Literal, Program
from recommender.vectors import GROUP_SHIFT, Floats, Ids, Vector, dimension, patterns_of

_CODE_SPAN = re.compile(r"`+([^`]+)`")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w+")
_CHARACTERS_READ = 3_000  # of a statement, and of code
_MOST_TERMS = 60  # of one kind, that a vector keeps
# The usual constants of BM25 (Robertson and Zaragoza, 2009).
_SATURATION = 1.2
_LENGTH_NORMALISATION = 0.6
_NODES_OF_SUBSTANCE = 40
_EVERY_PAIR = np.zeros(1, np.uint64)


class Cues(NamedTuple):
    asks: Vector
    offers: Vector

    def without(self, keys: Collection[str]) -> Cues:
        """The cues without these KCs."""
        if not keys:
            return self
        ignored = _ids_of_kcs(keys)
        kept = ((side * ~np.isin(patterns_of(side.ids), ignored)) for side in self)
        return Cues(*(side.without_zeros() for side in kept))


NO_CUES = Cues(Vector.of({}), Vector.of({}))


class Terms(NamedTuple):
    """What is counted in an activity, before it is known how rare any of it is."""

    prose: Vector  # the words of its title and statement
    heading: Vector  # those of its section and title
    text: Vector  # all of those, and the words of its code
    identifiers: Vector
    asked: list[str]  # the KCs that its prose asks for
    nodes: int

    @classmethod
    def of(cls, program: Program, section: str, title: str, statement: str) -> Terms:
        statement = statement[:_CHARACTERS_READ]
        prose = _stems(f"{title} {statement}")
        heading = _stems(f"{section} {title}")
        code = _stems(program.source[:_CHARACTERS_READ].decode(errors="replace"))
        nodes = [node for node in program.walk() if node.spelled != IMPLIED]
        names = {name_of(node) for node in nodes if type(node) is not Literal}
        names.update(_IDENTIFIER.findall(" ".join(_CODE_SPAN.findall(statement))))
        identifiers = {dimension(0, f"identifier {name}"): 1 for name in names if len(name) > 1}
        return cls(
            Vector.of(prose),
            Vector.of(heading),
            Vector.of(prose + heading + code),
            Vector.of(identifiers),
            sorted(asked_for_in(f"{title}\n{statement}".lower())),
            len(nodes),
        )


def _stems(text: str) -> Counter[int]:
    return Counter(word_pattern(word) for word in words(text) if len(word) > 1)


class Lexicon(NamedTuple):
    """How telling each term is in one course."""

    terms: Vector  # the IDF of each word and identifier
    shown: Vector  # of each KC, among programs
    asked: Vector  # of each KC, among statements
    unseen: float  # the IDF of any other term
    usual_length: float  # of a text, in words

    @classmethod
    def of(cls, activities: Sequence[Terms], programs: Sequence[Collection[str]]) -> Lexicon:
        """Build a lexicon from each activity's terms, and the KCs of those that have code."""
        terms = [np.append(each.text.ids, each.identifiers.ids) for each in activities]
        return cls(
            _idf(terms),
            _idf([_ids_of_kcs(keys) for keys in programs]),
            _idf([_ids_of_kcs(each.asked) for each in activities]),
            float(np.log(len(activities) + 1)),
            float(np.mean([each.text.weights.sum() for each in activities])) or 1,
        )

    def cues(self, terms: Terms, shares: Mapping[str, float], new: Collection[str]) -> Cues:
        """The cues of an activity that shows these KCs, in a topic that introduces those."""
        kcs = self._weighed_kcs(shares.keys(), self.unseen)
        shown = _unit(kcs)
        main = _unit(kcs * np.sqrt(_by_id(shares).weights))
        asked = self._weighed_kcs(terms.asked, unseen=0)  # what no program shows cannot be offered
        asked = _unit(asked * self.asked.at(asked.ids, self.unseen))
        identifiers = self._tf_idf(terms.identifiers)
        substance = min(1, terms.nodes / _NODES_OF_SUBSTANCE)
        parts = {
            Signal.STATEMENT: (self._tf_idf(terms.prose), self._bm25(terms.text)),
            Signal.HEADING: (self._tf_idf(terms.text), self._tf_idf(terms.heading)),
            Signal.IDENTIFIERS: (identifiers, identifiers),
            Signal.SHARED_KCS: (main, main),
            Signal.COVERAGE: (shown * shown.weights, Vector(kcs.ids, np.ones_like(kcs.weights))),
            Signal.ASKED_KCS: (asked, shown),
            Signal.NAMED_KCS: (asked, asked),
            Signal.NEW_KCS: (_unit(self._weighed_kcs(new, unseen=0)), main),
            Signal.SUBSTANCE: (_everywhere(1), _everywhere(substance)),
        }
        asks = _grouped({signal: asks for signal, (asks, _) in parts.items()})
        offers = _grouped({signal: offers for signal, (_, offers) in parts.items()})
        return Cues(asks, offers)

    def _tf_idf(self, counts: Vector) -> Vector:
        weights = (1 + np.log(counts.weights)) * self.terms.at(counts.ids, self.unseen)
        return _unit(Vector(counts.ids, weights).strongest(_MOST_TERMS))

    def _bm25(self, counts: Vector) -> Vector:
        """Each word's count, saturated and set against the text's length. Common words go first."""
        length = counts.weights.sum() / self.usual_length
        damping = _SATURATION * (1 - _LENGTH_NORMALISATION + _LENGTH_NORMALISATION * length)
        saturated = counts.weights / (counts.weights + damping)
        worth = Vector(counts.ids, saturated * self.terms.at(counts.ids, self.unseen))
        kept = worth.strongest(2 * _MOST_TERMS).ids
        return Vector(kept, Vector(counts.ids, saturated).at(kept) / 4)

    def _weighed_kcs(self, keys: Iterable[str], unseen: float) -> Vector:
        worths = _by_id({key: sqrt(WORTH[kc_of(key).level]) for key in keys})
        return worths * self.shown.at(worths.ids, unseen)


def _idf(documents: Sequence[Ids]) -> Vector:
    ids, counts = np.unique(np.concatenate([_EVERY_PAIR, *documents]), return_counts=True)
    return Vector(ids, np.log((len(documents) + 1) / (counts + 0.5)).astype(np.float32))


def _ids_of_kcs(keys: Iterable[str]) -> Ids:
    return np.array([pattern_of_kc(key) for key in keys], np.uint64)


def _by_id(by_key: Mapping[str, float]) -> Vector:
    return Vector.of({pattern_of_kc(key): value for key, value in by_key.items()})


def _unit(vector: Vector) -> Vector:
    weights: Floats = vector.weights / (sqrt(vector.weights @ vector.weights) or 1)
    return Vector(vector.ids, weights)


def _everywhere(weight: float) -> Vector:
    return Vector(_EVERY_PAIR, np.array([weight]))


def _grouped(parts: Mapping[Signal, Vector]) -> Vector:
    """One vector, with each part in its signal's group. The signals come in their own order."""
    ids = [part.ids | np.uint64(COLUMN[signal] << GROUP_SHIFT) for signal, part in parts.items()]
    weights = np.concatenate([part.weights for part in parts.values()], dtype=np.float32)
    return Vector(np.concatenate(ids), weights).without_zeros()
