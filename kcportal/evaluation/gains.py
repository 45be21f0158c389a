"""What learning from a course's people has changed."""

from typing import NamedTuple

from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.versions import NoModel

_NOTICEABLE = 0.08
_SHOWN = 8


class Weight(NamedTuple):
    key: str
    name: str
    is_kc: bool
    percent: int  # gained or lost


class Gains(NamedTuple):
    gained: list[Weight]
    lost: list[Weight]
    strong_share: dict[str, float] | None


def gains_of(course: Course) -> Gains | None:
    """The weights that the active version has changed, the largest change first."""
    try:
        catalogue = catalogue_of(course)
    except NoModel:
        return None
    book = catalogue.skills
    factors = catalogue.model.kc_weights
    weights = [
        Weight(key, book.name(key), key in book.keys, round(100 * (factors[key] - 1)))
        for key in sorted(factors, key=factors.__getitem__)
        if abs(factors[key] - 1) >= _NOTICEABLE
    ]
    return Gains(
        [weight for weight in reversed(weights) if weight.percent > 0][:_SHOWN],
        [weight for weight in weights if weight.percent < 0][:_SHOWN],
        catalogue.model.settings.get("strong_share"),
    )
