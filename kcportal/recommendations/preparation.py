"""The examples that prepare a student for a challenge."""

from typing import NamedTuple

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.ranking import comes_later
from kcportal.recommendations.standings import (
    LIFTED,
    TURNED_DOWN,
    Standing,
    rows_with,
    standings_of,
)


class Kc(NamedTuple):
    key: str
    name: str


class Reading(NamedTuple):
    example: Entry
    kcs: list[Kc]  # that it is there for
    comes_later: bool


class Preparation(NamedTuple):
    readings: list[Reading]
    uncovered: list[Kc]


def preparation(
    catalogue: Catalogue, challenge: Activity, standings: dict[int, Standing] | None = None
) -> Preparation:
    """The fewest examples that cover its KCs. Without a solution, it has no known KCs."""
    if (row := catalogue.row_of.get(challenge.pk)) is None:
        return Preparation([], [])
    allowed = catalogue.is_example & (catalogue.languages == challenge.language)
    if standings is None:
        standings = standings_of(catalogue, challenge)
    allowed[[row, *rows_with(standings, *TURNED_DOWN)]] = False
    scores = catalogue.likeness_to(catalogue.vector_of(challenge))
    scores[rows_with(standings, *LIFTED)] += 1
    cover = catalogue.syllabus.cover(row, allowed, scores)

    def named(keys: list[str]) -> list[Kc]:
        return [Kc(key, catalogue.kcs.name(key)) for key in keys]

    readings = []
    for example_row, keys in cover.examples.items():
        example = catalogue.entries[example_row]
        readings.append(Reading(example, named(keys), comes_later(catalogue, example, challenge)))
    return Preparation(readings, named(cover.uncovered))
