"""What goes into a trained model, and what comes out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.cues import NO_CUES, Cues, Terms
from recommender.kcs.discovering import Steps, discovered_in, uncovered_steps
from recommender.kcs.tagging import NOTABLE_SHARE, Tags, shares_of, tags_of
from recommender.patterns.evidence import GROUPS
from recommender.patterns.scaffolding import Piece, pieces_of
from recommender.patterns.table import PatternTable, pattern_of_kc
from recommender.patterns.wording import Wording, stem, words
from recommender.second_stage import likeness_alone
from recommender.syntax import Program, UnreadableCode, parse
from recommender.vectors import Floats, Ids, Indices, Mask, Vector, groups_of, locate

Progress = Callable[[str, float], None]  # the stage's name, and the share of all work done
Arrays = dict[str, NDArray[Any]]

_STATEMENT_READ = 3_000  # characters


def no_progress(stage: str, done: float) -> None:
    """Ignore progress, for callers that do not watch it."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that makes up one stretch of the whole."""
    return lambda stage, done: progress(stage, start + done * (end - start))


class Features(NamedTuple):
    """All that a model counts in a document, without its tree."""

    patterns: PatternTable
    wording: Wording
    pieces: list[Piece]
    kc_shares: dict[str, float]
    uncovered: Steps
    terms: Terms


@dataclass(frozen=True)
class Document:
    """All that a model may see of an activity. Its bundle is not part of that."""

    code: str
    language: str = "python"
    title: str = ""
    statement: str = ""
    topic: str | None = None
    starter: str = ""
    section: str = ""
    place: int = 0  # in its book, from 1

    @cached_property
    def tree(self) -> Program:
        """Its syntax tree. A challenge without a solution has only its starter code to show."""
        try:
            return parse(self.code or self.starter, self.language)
        except UnreadableCode:
            return parse("", self.language)

    @cached_property
    def tags(self) -> Tags:
        return tags_of(self.tree)

    @cached_property
    def features(self) -> Features:
        return Features(
            PatternTable.of(self.tree, self.tags),
            Wording.of(self.tree, self.title, self.statement),
            pieces_of(self.tree, self.starter),
            shares_of(self.tags) if self.code else {},
            uncovered_steps(self.tree, self.tags) if self.code else {},
            Terms.of(self.tree, self.section, self.title, self.statement),
        )

    @cached_property
    def text(self) -> str:
        """What it says of itself, in lower case."""
        return f"{self.title}\n{self.statement[:_STATEMENT_READ]}".lower()

    @cached_property
    def stems(self) -> frozenset[str]:
        """The stems of the document's words, which may be names in another program."""
        own = words(f"{self.text} {(self.code or self.starter)[:_STATEMENT_READ]}")
        return frozenset(stem(word) for word in own if len(word) > 2)

    def adopt(self, features: Features) -> None:
        """Take the features of an equal document, which spares this one its tree."""
        vars(self)["features"] = features


class Mark(NamedTuple):
    """Where a program shows a pattern."""

    pattern: int
    line: int
    attention: float


class Profile(NamedTuple):
    """All that is stored of an activity."""

    vector: Vector
    kc_shares: Mapping[str, float]
    cues: Cues


class Encoding(NamedTuple):
    vector: Vector
    marks: Sequence[Mark] = ()
    program: Program | None = None


class Thresholds(NamedTuple):
    """The scores from which a match is called fair, and strong."""

    weak_below: float = 0.35
    strong_from: float = 0.65

    def strength_of(self, score: float) -> str:
        score = round(score, 2)  # as it is shown
        return (
            "weak" if score < self.weak_below else "fair" if score < self.strong_from else "strong"
        )


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """A trained model is arrays and JSON. It is trained in torch and applied in NumPy alone."""

    arrays: Arrays
    settings: dict[str, Any]

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(*self.settings.get("thresholds", self.first_thresholds))

    @property
    def first_thresholds(self) -> Thresholds:
        return Thresholds()

    def chance_of(self, score: float) -> float | None:
        """The chance that an example with this score helps, where the model knows it."""
        return None

    @property
    def weights(self) -> Floats:
        """The second stage's weights, with what a course's people have taught."""
        weights: Floats = self.first_weights + self.arrays.get("taught", 0)
        return weights.clip(0)

    @property
    def first_weights(self) -> Floats:
        return likeness_alone()

    @property
    def discovered(self) -> dict[str, str]:
        """The rule of each KC that training discovered, by its key."""
        rules: dict[str, str] = self.settings.get("discovered", {})
        return rules

    def kc_shares(self, document: Document) -> dict[str, float]:
        """How much of a program each of its built-in and discovered KCs makes up."""
        found = discovered_in(document.features.uncovered, self.discovered)
        return document.features.kc_shares | dict.fromkeys(found, NOTABLE_SHARE)

    @property
    def owners(self) -> list[str]:
        """What a dimension can belong to: a kind of evidence, or the KC that it goes with."""
        return [*GROUPS, *self.settings["owners"]]

    def owners_of(self, ids: Ids) -> Indices:
        owners = groups_of(ids)
        places, is_owned = locate(self.arrays["owned"], ids)
        owners[is_owned] = len(GROUPS) + self.arrays["owners"][places]
        return owners

    def store_owners(self, patterns: Ids, owners: Indices, keys: list[str]) -> None:
        self.arrays.update(owned=patterns, owners=owners)
        self.settings["owners"] = keys

    def ignoring(self, vector: Vector, keys: Collection[str]) -> Vector:
        """The vector without these KCs and their patterns. Its other code takes their weight."""
        numbers = [number for number, key in enumerate(self.owners) if key in keys]
        is_ignored = np.isin(self.owners_of(vector.ids), numbers)
        is_ignored |= np.isin(vector.ids, np.array(list(map(pattern_of_kc, keys)), np.uint64))
        is_code: Mask = groups_of(vector.ids) == 0
        kept = (vector * (is_code & ~is_ignored)).scaled_to((vector * is_code).length)
        return (kept + vector * ~is_code).without_zeros()

    def vector(self, document: Document) -> Vector:
        return self.encode(document).vector

    def cues(self, document: Document) -> Cues:
        return NO_CUES

    def profile(self, document: Document) -> Profile:
        return Profile(self.vector(document), self.kc_shares(document), self.cues(document))

    @abstractmethod
    def encode(self, document: Document) -> Encoding:
        """The vector of any document, seen in training or not, and the lines behind it."""
