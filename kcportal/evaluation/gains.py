"""What learning from a course's people has changed."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import Verdict
from kcportal.recommendations.ranking import recommend
from kcportal.recommendations.versions import NoModel
from recommender.signals import Signal

_NOTICEABLE = 0.015
_SHOWN = 8
_VERDICTS_TRACED = 30


class Overruled(NamedTuple):
    """An activity whose first match people have changed."""

    activity: Entry
    by_the_model: Entry | None
    now: Entry | None


class Gains(NamedTuple):
    ratings: Counter[str]
    verdicts: int
    overruled: list[Overruled]
    gained: list[str]  # the names of signals
    lost: list[str]
    strong_share: dict[str, float] | None


def gains_of(course: Course) -> Gains | None:
    """What people said, and what it changed. The weights that moved most come first."""
    try:
        catalogue = catalogue_of(course)
    except NoModel:
        return None
    model = catalogue.model
    shifts = dict(zip(Signal, (model.weights - model.first_weights).mean(axis=0), strict=True))
    moved = sorted(Signal, key=lambda signal: -abs(shifts[signal]))
    ratings = Counter(
        Verdict.objects.fresh().filter(course=course).values_list("rating", flat=True)
    )
    return Gains(
        ratings,
        ratings.total(),
        list(islice(_overruled(catalogue), _SHOWN)),
        [signal.value for signal in moved if shifts[signal] >= _NOTICEABLE],
        [signal.value for signal in moved if shifts[signal] <= -_NOTICEABLE],
        catalogue.model.settings.get("strong_share"),
    )


def _overruled(catalogue: Catalogue) -> Iterator[Overruled]:
    """What the latest verdicts have changed."""
    verdicts = catalogue.course.verdicts.order_by("-given_at")[:_VERDICTS_TRACED]
    for pk in dict.fromkeys(verdicts.values_list("activity", flat=True)):
        if pk not in catalogue.row_of:
            continue
        activity = catalogue.entries[catalogue.row_of[pk]]
        lists = (
            recommend(catalogue, activity, top=1, standings={}),
            recommend(catalogue, activity, top=1),
        )
        by_the_model, now = (matches[0].entry if matches else None for matches in lists)
        if by_the_model != now:
            yield Overruled(activity, by_the_model, now)
