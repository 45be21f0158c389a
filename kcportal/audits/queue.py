"""Which pair each judge gets next."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.audits.models import Assignment
from kcportal.courses.models import Course, Topic
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import BriefVerdict, Ruling, Source, Verdict
from kcportal.recommendations.neighbours import graph_of
from recommender.judgements import informativeness
from recommender.ranking import first_matches
from recommender.statistics import pair_hashes

AUDITED_RANKS = 3
LEASE = timedelta(minutes=15)
# One pair in so many goes to a second judge, to measure agreement.
OVERLAP_EVERY = 5


class Candidate(NamedTuple):
    activity: Entry
    recommended: Entry
    draw: int  # its place in the random order, the same in every process and for every model

    @property
    def pair(self) -> frozenset[int]:
        return frozenset((self.activity.pk, self.recommended.pk))

    @property
    def judges_wanted(self) -> int:
        return 2 if self.draw % OVERLAP_EVERY == 0 else 1


def next_pair(course: Course, judge: User, random: bool, topic: Topic | None) -> Assignment | None:
    """The judge's next pair. It stays the same until it is judged or skipped."""
    catalogue = catalogue_of(course)
    source = (Source.RANDOM_IN_TOPIC if topic else Source.RANDOM) if random else Source.DOUBTFUL
    candidates = catalogue.derived(_Pool).candidates(random, topic)
    with transaction.atomic():
        course.lock()
        mine = Assignment.objects.filter(course=course, judge=judge)
        judged, held = _taken(course, judge)
        skipped = {assignment.pair for assignment in mine.filter(is_skipped=True)}
        # Each of the judge's tabs keeps its pair, so that every one of them can be answered.
        leased = mine.filter(is_open=True, source=source, handed_at__gt=timezone.now() - LEASE)
        for current in leased.filter(activity__topic=topic) if topic else leased:
            is_judged = any(verdict.judge_id == judge.pk for verdict in judged[current.pair])
            if not (is_judged or current.pair in skipped or _is_blocked(catalogue, current.pair)):
                return current
        for candidate in candidates:
            verdicts = judged[candidate.pair]
            if random:
                _count_as_drawn(verdicts, source)
            elif catalogue.decision_on(*candidate.pair):
                continue
            if _is_blocked(catalogue, candidate.pair):
                continue
            judges = {verdict.judge_id for verdict in verdicts} | held[candidate.pair]
            is_free = judge.pk not in judges and len(judges) < candidate.judges_wanted
            if is_free and candidate.pair not in skipped:
                assignment, _ = course.assignments.update_or_create(
                    activity_id=candidate.activity.pk,
                    recommended_id=candidate.recommended.pk,
                    judge=judge,
                    source=source,
                    is_open=True,
                    defaults={"handed_at": timezone.now()},
                )
                return assignment
    return None


def previous_pair(course: Course, judge: User, shown: Assignment | None) -> Assignment | None:
    """The pair that the judge answered last, or before this one, in whichever queue."""
    answered = course.assignments.filter(judge=judge, is_open=False)
    if shown and shown.closed_at:
        answered = answered.filter(closed_at__lt=shown.closed_at)
    return answered.order_by("closed_at", "pk").last()


def _is_blocked(catalogue: Catalogue, pair: frozenset[int]) -> bool:
    """Whether a pair is blocked, and so no longer recommended."""
    decision = catalogue.decision_on(*pair)
    return bool(decision and decision.ruling == Ruling.BLOCK)


def _taken(
    course: Course, judge: User
) -> tuple[dict[frozenset[int], list[BriefVerdict]], dict[frozenset[int], set[int]]]:
    """Each pair's verdicts, and the other people who are looking at it now."""
    judged = Verdict.objects.fresh().filter(course=course).by_pair()
    held = defaultdict(set)
    live = course.assignments.filter(is_open=True, handed_at__gt=timezone.now() - LEASE)
    for assignment in live.exclude(judge=judge):
        held[assignment.pair].add(assignment.judge_id)
    return judged, held


def _count_as_drawn(verdicts: list[BriefVerdict], source: Source) -> None:
    """Add these verdicts to the random sample.

    A drawn pair that the other queue settled still counts, or the sample would be too easy.
    """
    if late := [
        verdict.pk for verdict in verdicts if verdict.source not in (source, Source.RANDOM)
    ]:
        Verdict.objects.filter(pk__in=late).update(source=source)


class _Pool:
    """What the pages put forward: each activity's first match, and its next two unless weak."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._entries = catalogue.entries
        rows, others, scores, ranks = first_matches(
            graph_of(catalogue), catalogue.is_example, AUDITED_RANKS
        )
        is_shown = (ranks == 1) | (scores >= catalogue.thresholds.weak_below)
        self._pairs = np.array([rows, others]).T[is_shown]
        self._doubts = informativeness(rows, scores, ranks)[is_shown]
        self._draws = pair_hashes(catalogue.pks[self._pairs])
        self._topics = np.array([entry.topic_id or 0 for entry in self._entries], int)

    def candidates(self, random: bool, topic: Topic | None) -> Iterator[Candidate]:
        """The pairs in the order of a queue. A pair may come twice, once from each side."""
        order = np.argsort(self._draws if random else -self._doubts, kind="stable")
        if topic:
            order = order[self._topics[self._pairs[order, 0]] == topic.pk]
        for at in order:
            activity, recommended = (self._entries[row] for row in self._pairs[at])
            yield Candidate(activity, recommended, int(self._draws[at]))
