"""A course's programs on its map."""

from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from kcportal.courses.models import Course, Topic
from kcportal.curriculum.models import MapVersion
from kcportal.curriculum.profiles import Survey, survey_of
from kcportal.recommendations.catalogue import steps_of
from kcportal.recommendations.entries import Entry
from recommender.curriculum.coverage import count_by_group, distinctiveness
from recommender.curriculum.som import PRESENT_FROM, Errors
from recommender.vectors import Indices


class TopicSize(NamedTuple):
    """The median and the greatest depth and size of a topic's syntax trees."""

    topic: Topic
    depth: float
    deepest: int
    size: float
    largest: int


class Atlas:
    """A course's programs, placed on a map.

    The map may be another course's. Its columns are the KCs that it was drawn with, and `names`
    says what this course calls them.
    """

    def __init__(self, version: MapVersion, survey: Survey) -> None:
        self.version = version
        self.survey = survey
        self.som = version.som
        self.names = [survey.kcs.name(key) for key in version.concepts]
        self.topics = list(survey.course.topics.all())
        self._uses = survey.uses(version.concepts)
        self.cells = self.som.place(self._uses)
        self.sizes = np.bincount(self.cells, minlength=len(self.som.cells))
        self.counts = count_by_group(self._uses, self.cells, len(self.sizes))

    @cached_property
    def steps(self) -> Indices:
        """Each program's topic, as its place in teaching order. Having none comes last."""
        step_of = steps_of(self.topics)
        return np.array([step_of.get(e.topic_id, step_of[None]) for e in self.survey.entries], int)

    @cached_property
    def errors(self) -> Errors:
        return self.som.errors(self._uses) if len(self.cells) else Errors(0, 0)

    @cached_property
    def traits(self) -> list[list[str]]:
        """For each cell, the KCs that most of its programs use, the most distinctive first."""
        return [
            [self.names[at] for at in np.argsort(-row, kind="stable")[: np.isfinite(row).sum()]]
            for row in distinctiveness(self.counts, self.sizes)
        ]

    @property
    def used_names(self) -> list[str]:
        return sorted(self.names[at] for at in np.flatnonzero(self.counts.any(axis=0)))

    def entries_in(self, cell: int) -> list[Entry]:
        return [self.survey.entries[row] for row in np.flatnonzero(self.cells == cell).tolist()]

    def topic_sizes(self) -> list[TopicSize]:
        rows = []
        for step in np.unique(self.steps[self.steps < len(self.topics)]).tolist():
            depths = self.survey.depths[self.steps == step]
            sizes = self.survey.sizes[self.steps == step]
            figures = np.median(depths), depths.max(), np.median(sizes), sizes.max()
            rows.append(TopicSize(self.topics[step], *figures))
        return rows

    def as_json(self) -> dict[str, Any]:
        abundance = self.som.abundance()
        rarest_first = abundance.argsort(kind="stable").tolist()
        places = [{"row": row, "column": column} for row, column in self.som.positions.tolist()]

        def held(weights: list[float]) -> list[str]:
            return [self.names[at] for at in rarest_first if weights[at] >= PRESENT_FROM]

        programs = zip(self.survey.entries, self.cells.tolist(), self._uses.tolist(), strict=True)
        return {
            "concepts": self.names,
            "abundance": abundance.tolist(),
            "cells": [
                {**place, "concepts": held(weights), "weights": weights}
                for place, weights in zip(places, self.som.cells.tolist(), strict=True)
            ],
            "activities": [
                {"id": entry.key, **places[cell], "concepts": sorted(compress(self.names, uses))}
                for entry, cell, uses in programs
            ],
            "quantization_error": self.errors.quantization,
            "topographic_error": self.errors.topographic,
        }


def atlas_of(version: MapVersion, course: Course) -> Atlas:
    return _atlas(version, survey_of(course))


_atlas = lru_cache(maxsize=2)(Atlas)
