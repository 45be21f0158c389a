"""The KCs and the size of each program of a course, read again only where it has changed."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from kcportal.courses.derived import PerCourse
from kcportal.courses.models import Activity, Course
from kcportal.curriculum.models import Profile
from kcportal.recommendations.entries import Entry, listing_of
from kcportal.recommendations.kcs import KcBook
from recommender.curriculum.coverage import map_columns
from recommender.extractor import map_version
from recommender.kcs.tagging import tags_of
from recommender.kcs.vocabulary import is_basic, kc_of
from recommender.model import Progress, no_progress
from recommender.syntax import parse
from recommender.vectors import Indices, Mask

ON_THE_SPOT = 200  # profiles that a page computes by itself. The map's job does the rest.
_BATCH = 500


class _Facts(NamedTuple):
    revision: int
    keys: tuple[str, ...]
    depth: int
    size: int

    @classmethod
    def of(cls, revision: int, keys: list[str], depth: int, size: int) -> "_Facts":
        return cls(revision, tuple(map(sys.intern, keys)), depth, size)


def on_the_map(course: Course) -> QuerySet[Activity]:
    return course.activities.filter(is_unsolved=False)


def profile_of(activity: Activity) -> Profile:
    tree = parse(activity.code, activity.language)
    return Profile(
        activity=activity,
        revision=activity.revision,
        extractor=map_version(),
        concepts=sorted(tags_of(tree)),
        depth=tree.depth,
        size=sum(1 for _ in tree.walk()),
    )


class Survey:
    """The KCs and the size of a course's solved programs, with a row for each entry."""

    def __init__(
        self,
        course: Course,
        previous: "Survey | None" = None,
        most_new: int | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.course = course
        self.kcs = KcBook(course)
        self._labels = _labels_of(course)
        self._listing = listing_of(course)
        self._facts: dict[int, _Facts] = dict(previous._facts) if previous else {}
        solved = [each for each in self._listing.entries if not each.is_unsolved]
        lacking = self._lacking(solved)
        self._facts.update(_stored([entry.pk for entry in lacking]))
        lacking = self._lacking(lacking)
        self._facts.update(_computed(course, [entry.pk for entry in lacking[:most_new]], progress))
        unplaced = {entry.pk for entry in self._lacking(lacking)}

        self.is_complete = not unplaced
        self.entries = [entry for entry in solved if entry.pk not in unplaced]
        facts = [self._facts[entry.pk] for entry in self.entries]
        self._rows = _rows_by_key(facts)
        self.depths = np.array([each.depth for each in facts], int)
        self.sizes = np.array([each.size for each in facts], int)

    def is_current(self, course: Course) -> bool:
        is_unchanged = listing_of(course) is self._listing and _labels_of(course) == self._labels
        return is_unchanged and self.is_complete

    def _lacking(self, entries: Sequence[Entry]) -> list[Entry]:
        known = self._facts
        return [e for e in entries if e.pk not in known or known[e.pk].revision < e.revision]

    def columns(self) -> list[str]:
        """Choose the KCs for a new map of this course."""
        return map_columns(Counter({key: len(rows) for key, rows in self._rows.items()}))

    def uses(self, keys: Sequence[str]) -> Mask:
        """Tell which programs have which of these KCs, as entries x keys."""
        uses = np.zeros((len(self.entries), len(keys)), bool)
        for column, key in enumerate(keys):
            uses[self._rows.get(key, []), column] = True
        return uses

    def only_here(self, other: "Survey") -> list[tuple[str, list[Entry]]]:
        """Name the KCs that the other course lacks, each with a few of the programs that have it.

        The commonest come first. A KC that is listed stands for its narrower cases.
        """
        lacking = [key for key in self._rows if key not in other._rows and not is_basic(key)]
        broadest = [key for key in lacking if kc_of(key).parent not in lacking]
        broadest.sort(key=lambda key: -len(self._rows[key]))
        return [
            (self.kcs.name(key), [self.entries[row] for row in self._rows[key][:3]])
            for key in broadest
        ]


def _labels_of(course: Course) -> object:
    return list(course.topics.values_list()), list(course.kc_edits.order_by("pk").values_list())


def _rows_by_key(facts: Sequence[_Facts]) -> dict[str, Indices]:
    rows = defaultdict(list)
    for row, each in enumerate(facts):
        for key in each.keys:
            rows[key].append(row)
    return {key: np.array(rows[key]) for key in sorted(rows)}


def _stored(pks: Sequence[int]) -> Iterator[tuple[int, _Facts]]:
    profiles = Profile.objects.filter(extractor=map_version())
    for start in range(0, len(pks), _BATCH):
        batch = profiles.filter(activity__in=pks[start : start + _BATCH])
        rows = batch.values_list("activity", "revision", "concepts", "depth", "size")
        for pk, revision, concepts, depth, size in rows:
            yield pk, _Facts.of(revision, concepts, depth, size)


def _computed(
    course: Course, pks: Sequence[int], progress: Progress
) -> Iterator[tuple[int, _Facts]]:
    for start in range(0, len(pks), _BATCH):
        progress("Reading the programs", start / len(pks))
        batch = on_the_map(course).filter(pk__in=pks[start : start + _BATCH])
        profiles = [profile_of(activity) for activity in batch]
        with transaction.atomic():
            course.lock()
            Profile.objects.bulk_create(
                profiles,
                update_conflicts=True,
                update_fields=["revision", "extractor", "concepts", "depth", "size"],
                unique_fields=["activity"],
            )
        for each in profiles:
            yield each.activity_id, _Facts.of(each.revision, each.concepts, each.depth, each.size)


def _survey(course: Course, previous: Survey | None) -> Survey:
    if previous and previous.is_current(course):
        return previous
    return Survey(course, previous, ON_THE_SPOT)


# After a large import, it is incomplete until the map's job has run.
survey_of = PerCourse(_survey, lambda survey: len(survey.entries))
