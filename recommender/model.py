"""What goes into a trained model, and what comes out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from numpy.typing import NDArray

from recommender.patterns.scaffolding import Piece, pieces_of
from recommender.patterns.skills import GROUPS
from recommender.patterns.table import PatternTable
from recommender.patterns.wording import Wording
from recommender.plans import Plan
from recommender.syntax import Node, Program, UnreadableCode, parse
from recommender.vectors import Vector, groups_of, locate, patterns_of

Progress = Callable[[str, float], None]  # the stage's name, and the share of all work done
Arrays = dict[str, NDArray[Any]]


def no_progress(stage: str, done: float) -> None:
    """For callers that do not watch."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that makes up one stretch of the whole."""
    return lambda stage, done: progress(stage, start + done * (end - start))


class Features(NamedTuple):
    """All that the default model counts in a document, without its tree."""

    patterns: PatternTable
    wording: Wording
    pieces: list[Piece]


@dataclass(frozen=True)
class Document:
    """All that a model may see of an activity. Its bundle is not part of that."""

    code: str
    language: str = "python"
    title: str = ""
    statement: str = ""
    topic: str | None = None
    starter: str = ""

    @cached_property
    def tree(self) -> Program:
        """Its syntax tree. A challenge without a solution has only its starter code to show."""
        try:
            return parse(self.code or self.starter, self.language)
        except UnreadableCode:
            return parse("", self.language)

    @cached_property
    def patterns(self) -> PatternTable:
        return PatternTable.of(self.tree)

    @cached_property
    def features(self) -> Features:
        return Features(
            self.patterns._replace(nodes=[]),
            Wording.of(self.tree, self.title, self.statement),
            pieces_of(self.tree, self.starter),
        )

    def adopt(self, features: Features) -> None:
        """Take the features of an equal document, which spares this one its tree."""
        vars(self)["features"] = features


class Mark(NamedTuple):
    """Where a program shows a pattern."""

    kc: int  # its dimension
    node: Node
    attention: float
    is_anchor: bool  # this node is what shows the dimension's KC, and not merely a part of that

    @property
    def lines(self) -> range:
        return self.node.own_lines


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
        return Thresholds(*self.settings.get("thresholds", ()))

    @property
    def plans(self) -> list[Plan]:
        """The KCs that training discovered."""
        return [Plan(**each) for each in self.settings.get("plans", [])]

    @property
    def kc_weights(self) -> dict[str, float]:
        """By group, what people's judgements have taught. Empty if they have taught nothing."""
        if "kc_weights" not in self.arrays:
            return {}
        return dict(zip(GROUPS, self.arrays["kc_weights"].tolist(), strict=True))

    def weighted(self, vector: Vector) -> Vector:
        """The vector with `kc_weights` applied.

        It keeps its length, so a score is still a dot product.
        """
        if "kc_weights" not in self.arrays:
            return vector
        return (vector * self.arrays["kc_weights"][groups_of(vector.ids)]).scaled_to(vector.length)

    def recurring(self, vector: Vector) -> Vector:
        """The vector without the patterns that only one program has, where that is known."""
        if "recurring" not in self.arrays:
            return vector
        kept = locate(self.arrays["recurring"], patterns_of(vector.ids))[1]
        return Vector(vector.ids[kept], vector.weights[kept])

    def vector(self, document: Document) -> Vector:
        return self.encode(document).vector

    @abstractmethod
    def encode(self, document: Document) -> Encoding:
        """The vector of any document, seen in training or not, and the lines behind it."""
