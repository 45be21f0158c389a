"""A course's vectors in memory, ready to be searched. Each process keeps the latest few."""

import threading
from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from django.db.models import F

from kcportal.courses.models import Activity, Course
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.vectors import document_of, lacking_vectors, refresh_vectors
from kcportal.recommendations.versions import model_of, require_version
from recommender.model import Encoding
from recommender.ranking import Index
from recommender.vectors import Vector

_COURSES_KEPT = 8
# So few take no time to encode here, and an edit then shows before the worker has stored it.
_ENCODED_ON_THE_SPOT = 40


class Entry(NamedTuple):
    pk: int
    key: str
    title: str
    kind: str
    language: str
    topic_id: int | None


class Catalogue:
    def __init__(self, version: ModelVersion) -> None:
        self.version = version
        self.model = model_of(version)
        current = version.vectors.filter(revision=F("activity__revision"))
        columns = [f"activity__{name}" for name in Entry._fields]
        found = {
            facts[0]: (Entry(*facts), Vector.from_bytes(bytes(data)))
            for data, *facts in current.values_list("data", *columns)
        }
        for activity in lacking_vectors(version)[:_ENCODED_ON_THE_SPOT]:
            entry = Entry(*(getattr(activity, name) for name in Entry._fields))
            found[entry.pk] = entry, self.encode(activity).vector
        self.entries = [found[pk][0] for pk in sorted(found)]
        self.index = Index([found[entry.pk][1] for entry in self.entries])
        self.row_of = {entry.pk: row for row, entry in enumerate(self.entries)}
        self.kinds = np.array([entry.kind for entry in self.entries], str)
        self.languages = np.array([entry.language for entry in self.entries], str)

    def encode(self, activity: Activity) -> Encoding:
        return self.model.encode(document_of(activity))

    def vector_of(self, activity: Activity) -> Vector:
        row = self.row_of.get(activity.pk)
        return self.encode(activity).vector if row is None else self.index.vector(row)


_kept: OrderedDict[int, tuple[object, Catalogue]] = OrderedDict()
_lock = threading.Lock()


def catalogue_of(course: Course) -> Catalogue:
    """Raises `NoModel` for a course that has none."""
    with _lock:
        stamp, catalogue = _kept.get(course.pk, (None, None))
    if not catalogue or stamp != course.stamp:
        catalogue = Catalogue(require_version(course))
    with _lock:
        _kept[course.pk] = course.stamp, catalogue
        _kept.move_to_end(course.pk)
        if len(_kept) > _COURSES_KEPT:
            _kept.popitem(last=False)
    return catalogue


def complete_catalogue_of(course: Course) -> Catalogue:
    """For commands, which cannot count on a worker to compute what is missing."""
    refresh_vectors(require_version(course))
    return catalogue_of(course)
