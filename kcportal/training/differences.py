"""What switching from one model version to another would change."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from kcportal.courses.models import Activity
from kcportal.evaluation.judgements import learned_pairs
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.ranking import Match, recommend
from kcportal.recommendations.vectors import refresh_vectors
from kcportal.training.quality import HeldOut

_SAMPLE = 500


class Shift(NamedTuple):
    activity: Activity
    firsts: list[tuple[ModelVersion, Match | None]]


@dataclass(frozen=True)
class Differences:
    figures: list[tuple[ModelVersion, dict[str, float]]]
    asked: int
    shifts: list[Shift]


def differences(one: ModelVersion, other: ModelVersion) -> Differences:
    for version in (one, other):
        refresh_vectors(version)
    activities, catalogues = list(one.course.activities.all()), [Catalogue(one), Catalogue(other)]
    held_out = HeldOut(one.course, activities, learned_pairs([one, other]))
    figures = [(each.version, held_out.measure_stored(each).summary) for each in catalogues]
    sample = random.Random(0).sample(activities, min(len(activities), _SAMPLE))
    shifts = []
    for activity in sorted(sample, key=lambda activity: activity.pk):
        firsts = [next(iter(recommend(each, activity, top=1)), None) for each in catalogues]
        if len({match and match.entry.pk for match in firsts}) > 1:
            shifts.append(Shift(activity, list(zip((one, other), firsts, strict=True))))
    return Differences(figures, len(sample), shifts)
