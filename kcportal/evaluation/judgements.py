"""All that a course's people have said of pairs, divided into what teaches and what measures."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from django.db.models import Count, Max

from kcportal.bundles.models import Placement
from kcportal.courses.models import Course, Kind
from kcportal.history.models import Change
from kcportal.recommendations.models import ModelVersion, Rating, Ruling, Verdict

Pair = frozenset[int]

_LABELS: dict[str, float] = {Rating.GOOD: 1, Rating.PARTLY: 0.5, Rating.WRONG: 0}
_ONE_PAIR_HELD_OUT_IN = 4
_ONE_BUNDLE_HELD_OUT_IN = 2  # there are many, and most only confirm what the ranker finds anyway
_MOST_OF_EACH_JUDGE = 300
_JUDGING_FACTS = ("ruling ", "apart ", "place ", "choice ")


class LabelledPair(NamedTuple):
    """What a judge thinks of a pair, from 0 for wrong to 1 for good."""

    activity: int
    other: int
    label: float
    judge: str

    @property
    def pair(self) -> Pair:
        return frozenset((self.activity, self.other))


def verdicts_of(course: Course) -> list[LabelledPair]:
    rows = _fresh(course, "activity", "recommended", "rating", "judge")
    return [LabelledPair(a, b, _LABELS[rating], f"user {judge}") for a, b, rating, judge in rows]


def verdicts_state(course: Course) -> object:
    """A value that is quick to read, and differs after any verdict."""
    return course.verdicts.aggregate(Count("pk"), Max("given_at"))


def to_learn_from(course: Course) -> list[LabelledPair]:
    """The judgements that training may use.

    The held-out part is chosen by hashes, so that it stays the same from version to version.
    """
    said = [*verdicts_of(course), *_explicit(course), *_chosen(course)]
    held_out = {each.pair for each in said if _hash(each.pair) % _ONE_PAIR_HELD_OUT_IN == 0}
    for bundle, mates in _bundle_mates(course):
        said.append(mates)
        if _hash([bundle]) % _ONE_BUNDLE_HELD_OUT_IN == 0:
            held_out.add(mates.pair)
    by_judge: dict[str, list[LabelledPair]] = {}
    for each in said:
        if each.pair not in held_out:
            by_judge.setdefault(each.judge, []).append(each)
    return [each for own in by_judge.values() for each in own[-_MOST_OF_EACH_JUDGE:]]


def learned_pairs(versions: Iterable[ModelVersion | None]) -> set[Pair]:
    return {frozenset(pair) for version in versions if version for pair in version.learned_from}


def judgements_since(course: Course, moment: datetime) -> list[datetime]:
    """The time of each verdict, pin, block, rejection, placement and choice, the latest last."""
    verdicts = course.verdicts.filter(given_at__gt=moment).values_list("given_at", flat=True)
    steps = course.changes.filter(made_at__gt=moment).values_list("pk", "made_at")
    judged = (at for pk, at in steps for _ in range(_judgements_in(pk, at)))
    return sorted([*verdicts, *judged])


@lru_cache(maxsize=10_000)
def _judgements_in(change: int, made_at: datetime) -> int:
    """How many judgements a step made.

    A step never changes, and may be large. The time tells it from one in a restored database.
    """
    after = Change.objects.filter(pk=change).values_list("after", flat=True).first() or {}
    return sum(key.startswith(_JUDGING_FACTS) for key in after)


def _fresh(course: Course, *fields: str) -> Iterator[tuple[Any, ...]]:
    return iter(Verdict.objects.fresh().filter(course=course).values_list(*fields))


def _explicit(course: Course) -> Iterator[LabelledPair]:
    """Better matches, pins, blocks and rejected proposals."""
    for activity, better, judge in _fresh(course, "activity", "better", "judge"):
        if better and better != activity:
            yield LabelledPair(activity, better, 1, f"user {judge}")
    decisions = course.decisions.order_by("pk").values_list("first", "second", "ruling")
    for first, second, ruling in decisions:
        yield LabelledPair(first, second, float(ruling == Ruling.PIN), "pins and blocks")
    for first, second in course.rejections.order_by("pk").values_list("first", "second"):
        yield LabelledPair(first, second, 0, "rejections")


def _chosen(course: Course) -> Iterator[LabelledPair]:
    """Chosen help. What was passed over for it may still help in part, unless none fitted."""
    choices = list(course.choices.all())
    pk_of = dict(course.activities.values_list("key", "pk")) if choices else {}
    for choice in choices:
        judge = f"choices of user {choice.made_by_id}"
        if choice.example_id:
            yield LabelledPair(choice.challenge_id, choice.example_id, 1, judge)
        label = _LABELS[Rating.PARTLY if choice.example_id else Rating.WRONG]
        for key in choice.passed_over:
            if key in pk_of:
                yield LabelledPair(choice.challenge_id, pk_of[key], label, judge)


def _bundle_mates(course: Course) -> Iterator[tuple[int, LabelledPair]]:
    """Each member with its bundle's first example, or else with its first member."""
    placements = Placement.objects.filter(bundle__course=course)
    rows = list(placements.values_list("bundle", "activity", "activity__kind"))
    leads: dict[int, int] = {}
    for bundle, activity, _ in sorted(rows, key=lambda row: row[2] != Kind.EXAMPLE):
        if leads.setdefault(bundle, activity) != activity:
            yield bundle, LabelledPair(activity, leads[bundle], 1, "bundles")


def _hash(numbers: Iterable[int]) -> int:
    return int.from_bytes(sha256(repr(sorted(numbers)).encode()).digest()[:4])
