"""A course's vectors in memory, ready to be searched. Each process keeps the latest few."""

from __future__ import annotations

from collections.abc import Callable, Iterable, MutableMapping, Sequence
from copy import copy
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from kcportal.courses.derived import PerCourse
from kcportal.courses.models import Activity, Course, Kind, Topic
from kcportal.recommendations.decisions import decisions_by_activity
from kcportal.recommendations.entries import Entry, Listing, Revision, listing_of
from kcportal.recommendations.kcs import KcBook
from kcportal.recommendations.models import Decision, ModelVersion
from kcportal.recommendations.profiles import Profiles
from kcportal.recommendations.programs import Tagged, encoded
from kcportal.recommendations.segments import Segment
from kcportal.recommendations.shares import shown_shares
from kcportal.recommendations.tagger import Tagger
from kcportal.recommendations.vectors import document_of, refresh_vectors
from kcportal.recommendations.versions import model_of, require_version
from recommender.cues import Cues
from recommender.curriculum.syllabus import Syllabus
from recommender.vectors import Floats, Ids, Indices, Mask, Vector, locate

# So few take no time to encode here, and an edit then shows before the worker has stored it.
_ENCODED_ON_THE_SPOT = 40
_CUES_KEPT = 10_000
_LARGEST_SEGMENT = 5_000
_SMALLEST_SEGMENT_KEPT = 50  # smaller ones are indexed anew with the next change

Derived = TypeVar("Derived")


class Catalogue:
    """A course's activities under one model version.

    Its arrays have a row for each entry. Entries are in the order of their numbers.
    """

    def __init__(
        self, version: ModelVersion, previous: Catalogue | None = None, *, is_empty: bool = False
    ) -> None:
        """Index the course. An empty catalogue cannot search, but can compare two programs."""
        self.version = version
        self.course = version.course
        self.model = model_of(version)
        self._curation = _curation_of(self.course)
        if previous and previous.model is not self.model:
            previous = None
        self.tagger = Tagger(self.course, self.model)
        self.kcs: KcBook = self.tagger.book
        self._profiles = Profiles(version, self.model, self.tagger)
        self.thresholds = self.model.thresholds
        if previous and previous.kcs.ignored != self.kcs.ignored:
            previous = None
        self.decisions = decisions_by_activity(self.course)
        self.topics = {topic.pk: topic for topic in self.course.topics.all()}
        self.steps = steps_of(self.topics.values())
        # For whoever can patch a slow result after an edit, in place of computing it anew.
        self.inherited: dict[str, Any] = previous.inherited if previous else {}
        self._derived: dict[object, Any] = {}
        self._kept_cues: MutableMapping[Revision, Cues] | None = None
        self._listing = Listing([], None, 0) if is_empty else listing_of(self.course)
        self._index(self._listing.entries, previous._segments if previous else [])

    def is_current(self, version: ModelVersion) -> bool:
        """Whether it would come out the same now. Most writes to a course change nothing here."""
        return (
            version == self.version
            and listing_of(version.course) is self._listing
            and len(self.entries) == len(self._listing.entries)
            and _curation_of(version.course) == self._curation
        )

    def _index(self, listed: list[Entry], earlier: list[Segment]) -> None:
        """Index the entries.

        One that a large import added is left out until the worker has its vector.
        """
        pks = np.array([entry.pk for entry in listed], int)
        revisions = np.array([entry.revision for entry in listed], int)
        self._segments: list[Segment] = [s for s in earlier if len(s) >= _SMALLEST_SEGMENT_KEPT]
        slots = _slots_in(self._segments, pks, revisions)
        unindexed = [listed[at] for at in np.flatnonzero(slots < 0).tolist()]
        found = self._profiles.gather(unindexed, _ENCODED_ON_THE_SPOT)
        while batch := dict(islice(found, _LARGEST_SEGMENT)):
            self._segments.append(Segment(batch))
        self._segments = self._segments or [Segment({})]
        slots = _slots_in(self._segments, pks, revisions)
        is_indexed = slots >= 0
        self.entries = [listed[at] for at in np.flatnonzero(is_indexed).tolist()]
        self.pks, self.revisions = pks[is_indexed], revisions[is_indexed]
        self._slots = slots[is_indexed]

    def _by_row(self, parts: Sequence[Any]) -> Any:
        """One array by row, from an array for each segment."""
        return np.concatenate(parts)[self._slots]

    @cached_property
    def row_of(self) -> dict[int, int]:
        return {pk: row for row, pk in enumerate(self.pks.tolist())}

    @cached_property
    def is_example(self) -> Mask:
        example = Kind.EXAMPLE.value
        return np.array([entry.kind == example for entry in self.entries], bool)

    @cached_property
    def identities(self) -> Indices:
        """A number for each entry, which is the same for identical copies of one kind."""
        return np.array([hash((each.kind, each.fingerprint or each.pk)) for each in self.entries])

    @cached_property
    def series(self) -> Indices:
        """Like `identities`, but the drafts of one listing also share a number."""
        own = self.identities.copy()
        for row, entry in enumerate(self.entries):
            if entry.series:
                own[row] = hash((entry.kind, "series", entry.series))
        return own

    @cached_property
    def places(self) -> Indices:
        return np.array([entry.place or 0 for entry in self.entries], int)

    def copies_of(self, row: int) -> list[int]:
        """The rows that hold the same program, this one included."""
        rows: list[int] = np.flatnonzero(self.identities == self.identities[row]).tolist()
        return rows

    @cached_property
    def is_solved(self) -> Mask:
        return np.array([not entry.is_unsolved for entry in self.entries], bool)

    @cached_property
    def has_code(self) -> Mask:
        """Whether each entry has a solution, or something that stands in for one."""
        return np.array([entry.has_code for entry in self.entries], bool)

    @cached_property
    def languages(self) -> np.typing.NDArray[np.str_]:
        return np.array([entry.language for entry in self.entries], str)

    @cached_property
    def is_mixed(self) -> bool:
        return bool((self.languages != self.languages[:1]).any())

    @cached_property
    def pattern_counts(self) -> Indices:
        """How many different patterns each program has: the portal's measure of how hard it is."""
        counts: Indices = self._by_row([segment.pattern_counts for segment in self._segments])
        return counts

    def of_kind(self, kind: str) -> Mask:
        return self.is_example if kind == Kind.EXAMPLE else ~self.is_example

    def topic_at(self, step: int) -> Topic | None:
        return list(self.topics.values())[step] if step < len(self.topics) else None

    @cached_property
    def syllabus(self) -> Syllabus:
        steps = [self.steps.get(entry.topic_id, len(self.topics)) for entry in self.entries]
        columns = shown_shares(self, self.stored_shares())
        shares = np.array(list(columns.values()), np.float32).reshape(len(columns), len(steps)).T
        return Syllabus(
            list(columns), shares, np.array(steps, int), self.is_example, self.is_solved
        )

    def stored_shares(self) -> dict[str, Floats]:
        """Return each KC's share in each entry, before instructors' corrections."""
        size = len(self.entries)
        # An outdated revision has no row, and goes to a spare one at the end.
        row_of_slot = np.full(sum(map(len, self._segments)), size)
        row_of_slot[self._slots] = np.arange(size)
        keys = {key for segment in self._segments for key in segment.kc_shares}
        # One block goes back to the system when it is freed, where many small ones would not.
        columns = dict(zip(keys, np.zeros((len(keys), size + 1), np.float32), strict=True))
        start = 0
        for segment in self._segments:
            for key, (rows, shares) in segment.kc_shares.items():
                columns[key][row_of_slot[start + rows]] = shares
            start += len(segment)
        return {key: column[:size] for key, column in columns.items()}

    def tagged(self, activity: Activity) -> Tagged:
        document, encoding, cues = encoded(self.model, document_of(activity))
        if self.kcs.ignored:
            vector, _, cues = self._profiles.fresh(activity)
            kept = set(vector.ids.tolist())
            marks = [mark for mark in encoding.marks if mark.pattern in kept]
            encoding = encoding._replace(vector=vector, marks=marks)
        return Tagged(document, encoding, cues, self.tagger.tags(document, activity.pk))

    def _indexed(self, activities: Sequence[Activity | Entry]) -> list[Entry]:
        """The entries of those that the catalogue has in just this revision."""
        rows = ((each, self.row_of.get(each.pk)) for each in activities)
        return [
            self.entries[row]
            for each, row in rows
            if row is not None and self.revisions[row] == each.revision
        ]

    def vector_of(self, activity: Activity | Entry) -> Vector:
        return self.vectors_of([activity])[0]

    def vectors_of(self, activities: Sequence[Activity | Entry]) -> list[Vector]:
        """The vectors of any activities: this course's, another's, or unsaved ones."""
        found = dict(self._profiles.gather(self._indexed(activities)))
        profiles = (
            found[each[:2]]
            if isinstance(each, Entry)
            else found.get((each.pk, each.revision)) or self._profiles.fresh(each)
            for each in activities
        )
        return [profile.vector for profile in profiles]

    def cues_of(self, activities: Sequence[Activity | Entry]) -> list[Cues]:
        """Return the cues of any activities. Only candidates need theirs, so they are read late."""
        kept = {} if self._kept_cues is None else self._kept_cues
        indexed = self._indexed(activities)
        found = {each[:2]: kept[each[:2]] for each in indexed if each[:2] in kept}
        found |= self._profiles.cues([each for each in indexed if each[:2] not in found])
        kept.update(found)
        return [
            found[each[:2]]
            if isinstance(each, Entry)
            else found.get((each.pk, each.revision)) or self._profiles.fresh(each).cues
            for each in activities
        ]

    def keeping_cues(self) -> Catalogue:
        """A copy that keeps the cues that it reads, for whoever makes every activity's list."""
        twin = copy(self)
        twin._kept_cues = LRUCache(_CUES_KEPT)
        return twin

    def likeness_to(self, query: Vector) -> Floats:
        """The first stage's score against every entry."""
        scores: Floats = self._by_row([segment.index.scores(query) for segment in self._segments])
        return scores

    def frequencies(self, patterns: Ids) -> Indices:
        """How many activities have each of these, counting some earlier revisions too."""
        counts: Indices = np.sum([s.index.frequencies_at(patterns) for s in self._segments], axis=0)
        return counts

    def derived(self, compute: Callable[[Catalogue], Derived]) -> Derived:
        """Something slow that follows from the catalogue alone, computed once."""
        kept = self._derived
        if compute not in kept:
            kept[compute] = compute(self)
        result: Derived = kept[compute]
        return result

    def release(self) -> None:
        """Drop what was derived. It is large, and would otherwise wait for the collector."""
        self._derived = {}
        vars(self).pop("syllabus", None)

    def decision_on(self, one: int, other: int) -> Decision | None:
        return self.decisions.get(one, {}).get(other)


def steps_of(topics: Iterable[Topic]) -> dict[int | None, int]:
    """Each topic's place in teaching order, by its number. What has no topic comes last."""
    pks = [*(topic.pk for topic in topics), None]
    return {pk: step for step, pk in enumerate(pks)}


def _slots_in(segments: Sequence[Segment], pks: Indices, revisions: Indices) -> Indices:
    """Where each revision stands in the segments laid end to end, or -1. `pks` are ascending."""
    slots = np.full(len(pks), -1)
    start = 0
    for segment in segments:
        rows, is_listed = locate(pks, segment.pks)
        is_current = revisions[rows] == segment.revisions[is_listed]
        slots[rows[is_current]] = start + np.flatnonzero(is_listed)[is_current]
        start += len(segment)
    return slots


def _curation_of(course: Course) -> object:
    """All that a catalogue reads besides its model, the activities and their vectors."""
    tables = course.topics, course.kc_edits, course.kc_examples, course.decisions
    return [list(table.order_by("pk").values_list()) for table in tables]


def _catalogue(course: Course, previous: Catalogue | None) -> Catalogue:
    version = require_version(course)
    if previous and previous.is_current(version):
        return previous
    if previous:
        previous.release()
    return Catalogue(version, previous)


# Raises `NoModel` for a course that has none.
catalogue_of = PerCourse(_catalogue, lambda catalogue: len(catalogue.entries))


def complete_catalogue_of(course: Course) -> Catalogue:
    """The catalogue with every vector computed, for those who cannot count on a worker."""
    refresh_vectors(require_version(course))
    return catalogue_of(course)
