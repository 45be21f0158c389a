"""What a process derives from a course, and keeps in memory until the course's revision changes."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Generic, TypeVar
from uuid import UUID

from cachetools import LRUCache

from kcportal.courses.models import Course

Value = TypeVar("Value")

_ACTIVITIES_KEPT = 100_000  # for each kind of value, over all courses
_OVERHEAD = 2_000  # of a course, in activities that take as much memory


class PerCourse(Generic[Value]):
    """The latest value of each course. Requests that meet a change build it only once.

    `build` also gets the value of an earlier revision, if there is one. It may patch that, or
    return it as it is. `size` gives the number of activities in a value.
    """

    def __init__(
        self, build: Callable[[Course, Value | None], Value], size: Callable[[Value], int]
    ) -> None:
        self._build = build
        self._kept: LRUCache[object, tuple[UUID, Value]] = LRUCache(
            _ACTIVITIES_KEPT, lambda kept: min(_OVERHEAD + size(kept[1]), _ACTIVITIES_KEPT)
        )
        self._lock = threading.Lock()
        self._builders: dict[int, threading.Lock] = defaultdict(threading.Lock)

    def __call__(self, course: Course) -> Value:
        key = course.pk, course.created_at  # a restored database hands out the same numbers
        revision = course.revision
        with self._lock:
            building = self._builders[course.pk]
        with building:
            with self._lock:
                kept = self._kept.get(key)
            if kept and kept[0] == revision:
                return kept[1]
            value = self._build(course, kept[1] if kept else None)
            with self._lock:
                self._kept[key] = revision, value
            return value
