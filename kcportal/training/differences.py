"""What switching from one model version to another would change."""

import random
from collections.abc import Sequence
from typing import TypedDict

from kcportal.courses.models import Course
from kcportal.evaluation.judgements import learned_pairs, verdicts_state
from kcportal.history.state import course_state
from kcportal.jobs.derived import basis_of
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.ranking import recommend
from kcportal.recommendations.vectors import refresh_vectors
from kcportal.training.quality import HeldOut
from recommender.evaluation.quality import Summary
from recommender.extractor import code_version
from recommender.model import Progress, within

_SAMPLE = 500


class FirstMatch(TypedDict):
    pk: int
    title: str
    score: float


class Shift(TypedDict):
    pk: int
    title: str
    firsts: list[FirstMatch | None]


class Differences(TypedDict):
    """How two versions differ. Its lists of two are in the order of the versions."""

    figures: list[Summary]
    asked: int
    shifts: list[Shift]


def differences_basis(course: Course) -> str:
    return basis_of(
        code_version("evaluation.quality"), course_state(course), verdicts_state(course)
    )


def differences(versions: Sequence[ModelVersion], progress: Progress) -> Differences:
    for version in versions:
        refresh_vectors(version, within(progress, 0, 0.4))
    progress("Comparing the versions", 0.4)
    catalogues = [Catalogue(version) for version in versions]
    entries = sorted(set(catalogues[0].entries).intersection(catalogues[1].entries))
    held_out = HeldOut(versions[0].course, entries, learned_pairs(versions))
    figures = [held_out.measure_stored(catalogue).summary for catalogue in catalogues]
    sample = sorted(random.Random(0).sample(entries, min(len(entries), _SAMPLE)))
    shifts = []
    for done, entry in enumerate(sample):
        progress("Comparing the versions", 0.7 + 0.3 * done / len(sample))
        firsts = [_first_match(catalogue, entry) for catalogue in catalogues]
        if len({first and first["pk"] for first in firsts}) > 1:
            shifts.append(Shift(pk=entry.pk, title=entry.title, firsts=firsts))
    return Differences(figures=figures, asked=len(sample), shifts=shifts)


def _first_match(catalogue: Catalogue, entry: Entry) -> FirstMatch | None:
    for match in recommend(catalogue, entry, top=1):
        return FirstMatch(pk=match.entry.pk, title=match.entry.title, score=match.score)
    return None
