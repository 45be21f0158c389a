"""The table of KCs by topic."""

from math import ceil
from typing import NamedTuple

import numpy as np

from kcportal.courses.models import Topic
from kcportal.recommendations.catalogue import Catalogue
from recommender.curriculum.coverage import coverage_of

_SHADES = 4


class Row(NamedTuple):
    key: str
    name: str
    first_shown: Topic | None
    first_practised: Topic | None
    last_seen: Topic | None
    cells: list[tuple[str, str]]  # by topic: how many activities have it, and a shade


def kcs_by_topic(catalogue: Catalogue) -> list[Row]:
    """A row for each KC. A shade stands for the share of the topic's activities."""
    syllabus = catalogue.syllabus
    topics = dict(enumerate(catalogue.topics.values()))
    sizes = np.bincount(syllabus.steps[syllabus.is_solved], minlength=len(topics)).tolist()

    def topic(step: int | None) -> Topic | None:
        return None if step is None else topics[step]

    return [
        Row(
            kc.key,
            catalogue.kcs.name(kc.key),
            topic(kc.first_shown),
            topic(kc.first_practised),
            topic(kc.last_seen),
            [
                (f"{count:,}", str(ceil(_SHADES * count / size))) if count else ("", "0")
                for count, size in zip(kc.counts, sizes, strict=False)
            ],
        )
        for kc in coverage_of(syllabus, len(topics))
    ]
