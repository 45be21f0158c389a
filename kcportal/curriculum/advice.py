"""The tables beside the map, in terms of the course's own topics and activities."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from kcportal.courses.models import Activity, Topic
from kcportal.curriculum.atlas import Atlas
from kcportal.curriculum.models import Profile
from recommender.curriculum.coverage import BASICS


class Heat(NamedTuple):
    uses: int
    level: int
    marks: str


class Advice:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.coverage = atlas, atlas.coverage
        self.used_topics = sorted(self.coverage.members)
        self.topics = [atlas.topics[topic] for topic in self.used_topics]

    def heat_map(self) -> list[tuple[str, float, list[Heat]]]:
        """Each concept with its abundance on the map, in the order of introduction."""
        coverage, rows = self.coverage, []
        abundance = dict(zip(self.atlas.concepts, self.atlas.som.abundance().tolist(), strict=True))
        for concept in sorted(coverage.introduced_in, key=coverage.introduced_in.__getitem__):
            used, practised = coverage.topics_of(concept), coverage.topics_of(concept, False)
            heats = [
                Heat(
                    used[topic],
                    -(-4 * used[topic] // len(coverage.members[topic])),
                    "I" * (topic == min(used))
                    + "P" * (topic in practised)
                    + "L" * (topic == max(used)),
                )
                for topic in self.used_topics
            ]
            rows.append((concept, abundance.get(concept, 0), heats))
        return rows

    def sizes(self) -> list[tuple[Topic, float, int, float, int]]:
        """Each topic's median and greatest tree depth, then the same of its number of nodes."""
        rows = []
        for topic in self.used_topics:
            profiles = [self.atlas.profiles[at] for at in self.coverage.members[topic]]
            depths, sizes = [p.depth for p in profiles], [p.size for p in profiles]
            rows.append(
                (self.atlas.topics[topic], median(depths), max(depths), median(sizes), max(sizes))
            )
        return rows


def only_in(ours: Sequence[Profile], theirs: Sequence[Profile]) -> list[tuple[str, list[Activity]]]:
    """The concepts that one course covers and the other lacks, with a few activities each."""
    covered = BASICS.union(*(profile.concepts for profile in theirs))
    counts = Counter(c for profile in ours for c in profile.concepts if c not in covered)
    return [(c, [p.activity for p in ours if c in p.concepts][:3]) for c, _ in counts.most_common()]
