"""What the verdicts say. Stale ones say nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from kcportal.courses.models import Course, Topic
from kcportal.recommendations.decisions import decisions_by_activity
from kcportal.recommendations.kcs import KcBook
from kcportal.recommendations.models import BriefVerdict, Decision, Rating, Source, Verdict
from recommender.statistics import Proportion, kappa, proportion


@dataclass(frozen=True)
class Judged:
    verdicts: list[BriefVerdict]  # on one pair, the earliest first
    decision: Decision | None

    @property
    def is_disputed(self) -> bool:
        return len({verdict.rating for verdict in self.verdicts}) > 1

    @property
    def is_fine(self) -> bool:
        return all(v.rating == Rating.GOOD and not (v.misleading or v.note) for v in self.verdicts)


class Results:
    def __init__(self, course: Course, topic: Topic | None = None) -> None:
        verdicts = Verdict.objects.get_queryset().filter(course=course)
        verdicts = verdicts.filter(activity__topic=topic) if topic else verdicts
        by_pair = verdicts.fresh().by_pair()
        decisions = decisions_by_activity(course)
        self.pairs = [
            Judged(found, decisions.get(min(pair), {}).get(max(pair)))
            for pair, found in by_pair.items()
        ]
        self.stale = verdicts.count() - sum(map(len, by_pair.values()))
        self._book = KcBook(course)
        self._drawn = {Source.RANDOM, Source.RANDOM_IN_TOPIC} if topic else {Source.RANDOM}

    def precision(self, *counted: Rating) -> Proportion | None:
        """The share of these ratings in the random sample, by each pair's first verdict."""
        sample = [
            p.verdicts[0] for p in self.pairs if any(v.source in self._drawn for v in p.verdicts)
        ]
        hits = sum(verdict.rating in (counted or [Rating.GOOD]) for verdict in sample)
        return proportion(hits, len(sample)) if sample else None

    def lenient_precision(self) -> Proportion | None:
        return self.precision(Rating.GOOD, Rating.PARTLY)

    def _twice_judged(self) -> list[tuple[str, str]]:
        return [(p.verdicts[0].rating, p.verdicts[1].rating) for p in self.pairs if p.verdicts[1:]]

    def agreement(self) -> Proportion | None:
        pairs = self._twice_judged()
        return proportion(sum(a == b for a, b in pairs), len(pairs)) if pairs else None

    def kappa(self) -> float | None:
        return kappa(self._twice_judged())

    def culprits(self) -> list[tuple[str, str, int, int]]:
        """The KCs that most often led a wrong match: key, name, how often, and out of what."""
        led, wrong = Counter[str](), Counter[str]()
        for verdict in (v for pair in self.pairs for v in pair.verdicts if v.leading_kc):
            key = self._book.head(verdict.leading_kc or "")
            led[key] += 1
            wrong[key] += verdict.rating == Rating.WRONG
        return [(key, self._book.name(key), n, led[key]) for key, n in wrong.most_common(5) if n]

    def in_order_of_need(self, rating: str | None = None) -> list[Judged]:
        """The judged pairs, or those that someone gave this rating."""
        pairs = [p for p in self.pairs if not rating or any(v.rating == rating for v in p.verdicts)]
        return sorted(pairs, key=lambda p: (bool(p.decision), not p.is_disputed, p.is_fine))


def in_full(pairs: Sequence[Judged]) -> list[tuple[Judged, list[Verdict]]]:
    """Each pair with the whole rows of its verdicts, for a page."""
    verdicts = Verdict.objects.select_related("activity", "recommended", "judge", "better")
    found = verdicts.in_bulk([verdict.pk for pair in pairs for verdict in pair.verdicts])
    present = (pair for pair in pairs if pair.verdicts[0].pk in found)
    return [(pair, [found[verdict.pk] for verdict in pair.verdicts]) for pair in present]
