"""The second stage on a course's activities. Lists, comparisons, proposals and help all use it."""

import sys
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from kcportal.courses.models import Activity, Kind
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from recommender.candidates import MOST_ALIKE, Field, candidates_of
from recommender.model import Profile
from recommender.second_stage import Lineup, Seat
from recommender.vectors import Floats, Mask

Steps = Mapping[int | None, int]  # each topic's place in teaching order


def seat_of(activity: Activity | Entry, steps: Steps) -> Seat:
    topic = activity.topic_id
    return Seat(
        is_challenge=activity.kind == Kind.CHALLENGE,
        has_code=activity.has_code,
        step=steps.get(topic, -1) if topic else -1,
        section=hash((topic, activity.section)) if activity.section else 0,
        place=activity.place or 0,
        number=activity.pk or sys.maxsize,
    )


def field_of(
    activities: Sequence[Activity | Entry], profiles: Sequence[Profile], steps: Steps
) -> Field:
    return Field(
        [profile.vector for profile in profiles],
        [profile.cues for profile in profiles],
        [seat_of(activity, steps) for activity in activities],
    )


def stored_field(catalogue: Catalogue, activities: Sequence[Activity | Entry]) -> Field:
    seats = [seat_of(activity, catalogue.steps) for activity in activities]
    return Field(catalogue.vectors_of(activities), catalogue.cues_of(activities), seats)


def scores_for(
    catalogue: Catalogue,
    activity: Activity | Entry,
    allowed: Mask,
    count: int = MOST_ALIKE,
    also: Collection[int] = (),
) -> Floats:
    """A score for every entry: for the candidates among the allowed and for `also`, or else 0."""
    likeness = catalogue.likeness_to(catalogue.vector_of(activity))
    seat = seat_of(activity, catalogue.steps)
    allowed = allowed & (catalogue.pks != activity.pk)
    found = candidates_of(likeness, seat.place, catalogue.places, allowed, count)
    rows = np.array(sorted({*found.tolist(), *also}), int)
    entries = [catalogue.entries[row] for row in rows.tolist()]
    lineup = Lineup(
        catalogue.cues_of([activity, *entries]),
        [seat, *(seat_of(entry, catalogue.steps) for entry in entries)],
    )
    pairs = lineup.pairs_with_the_first(likeness[rows])
    scores = np.zeros(len(allowed))
    scores[rows] = pairs.scores(catalogue.model.weights)
    return scores
