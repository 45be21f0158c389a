"""Matches from the other courses that a person may read. Each course's own model finds them."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy

import numpy as np

from kcportal.accounts.models import User
from kcportal.courses.access import other_courses
from kcportal.courses.models import Activity, Course, Kind
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import Comparison, compare_all
from kcportal.recommendations.ranking import Match, best_showing, match_snippet
from kcportal.recommendations.versions import NoModel
from recommender.kcs.vocabulary import vocabulary

Found = tuple[Catalogue, Match]


def fill_for(user: User, activity: Activity, key: str = "", top: int = 5) -> list[Comparison]:
    """Examples for a challenge, or challenges for an example, that show a KC if one is named.

    Only a built-in KC means the same in every course.
    """
    key = key if key in vocabulary() else ""
    visitor = copy(activity)
    visitor.topic = visitor.place = None
    visitor.section = ""
    kind = Kind.CHALLENGE if activity.kind == Kind.EXAMPLE else Kind.EXAMPLE
    have = set(activity.course.activities.values_list("fingerprint", flat=True))
    found = []
    for catalogue in _other_catalogues(user, activity.course):
        is_new = np.array([entry.fingerprint not in have for entry in catalogue.entries], bool)
        allowed = is_new & catalogue.of_kind(kind)
        matches = best_showing(catalogue, visitor, key, allowed, top)
        found += [(catalogue, match) for match in matches]
    found.sort(key=lambda each: (each[1].entry.language != activity.language, -each[1].score))
    return _compared(visitor, found, top, key)


def match_everywhere(
    user: User, course: Course, snippet: Activity, any_language: bool, top: int
) -> list[Comparison]:
    found = [
        (catalogue, match)
        for catalogue in (catalogue_of(course), *_other_catalogues(user, course))
        for match in match_snippet(catalogue, snippet, any_language, top)
    ]
    found.sort(key=lambda each: -each[1].score)
    if not any_language:
        found.sort(key=lambda each: each[1].entry.language != snippet.language)
    return _compared(snippet, found, top)


def _other_catalogues(user: User, course: Course) -> Iterator[Catalogue]:
    for other in other_courses(user, course):
        with suppress(NoModel):
            yield catalogue_of(other)


def _compared(visitor: Activity, found: list[Found], top: int, focus: str = "") -> list[Comparison]:
    """Compare the best matches.

    A program that several courses have, as copies of a course do, takes one place.
    """
    distinct: dict[object, Found] = {}
    for catalogue, match in found:
        distinct.setdefault(match.entry.fingerprint or match.entry.pk, (catalogue, match))
    return [
        comparison
        for catalogue, match in list(distinct.values())[:top]
        for comparison in compare_all(catalogue, visitor, [match], focus)
    ]
