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

_NOTICEABLE = 0.08
_SHOWN = 8
_VERDICTS_TRACED = 30


class Weight(NamedTuple):
    key: str
    name: str
    is_kc: bool
    percent: int  # gained or lost


class Overruled(NamedTuple):
    """An activity whose first match people have changed."""

    activity: Entry
    by_the_model: Entry | None
    now: Entry | None


class Gains(NamedTuple):
    ratings: Counter[str]
    verdicts: int
    overruled: list[Overruled]
    gained: list[Weight]
    lost: list[Weight]
    strong_share: dict[str, float] | None


def gains_of(course: Course) -> Gains | None:
    """What people said, and what it changed. The weights that moved most come first."""
    try:
        catalogue = catalogue_of(course)
    except NoModel:
        return None
    book = catalogue.kcs
    factors = catalogue.model.kc_weights
    weights = [
        Weight(key, book.name(key), key in book, round(100 * (factors[key] - 1)))
        for key in sorted(factors, key=factors.__getitem__)
        if abs(factors[key] - 1) >= _NOTICEABLE
    ]
    ratings = Counter(
        Verdict.objects.fresh().filter(course=course).values_list("rating", flat=True)
    )
    return Gains(
        ratings,
        ratings.total(),
        list(islice(_overruled(catalogue), _SHOWN)),
        [weight for weight in reversed(weights) if weight.percent > 0][:_SHOWN],
        [weight for weight in weights if weight.percent < 0][:_SHOWN],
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
