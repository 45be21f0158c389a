"""The findings and tables beside the map, in terms of the course's own topics and activities."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from kcportal.courses.models import Activity, Topic
from kcportal.curriculum.atlas import Atlas
from kcportal.curriculum.models import Profile
from recommender.curriculum.coverage import BASICS, Finding

# The suggested order is pressed on the instructor only if it is this much more even.
_CLEARLY_STEEPER = 1.3
_ACTIVITIES_NAMED = 12


class Note(NamedTuple):
    concepts: list[str]
    activities: list[Activity]
    total: int
    topic: Topic | None


class Heat(NamedTuple):
    uses: int
    level: int
    marks: str


class Advice:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.coverage = atlas, atlas.coverage
        self.used_topics = sorted(self.coverage.members)
        self._suggested = self.coverage.suggested_order()

    def findings(self) -> list[tuple[str, list[Note]]]:
        coverage = self.coverage
        found = {
            "Topics that introduce too much at once": coverage.jumps(),
            "Challenges that use a concept before any example shows it": coverage.unprepared(),
            "Shown once and never practised": coverage.unpractised(),
            "Where the course repeats itself": coverage.crowds(self.atlas.cells),
        }
        return [(heading, [*map(self._note, each)]) for heading, each in found.items() if each]

    def _note(self, finding: Finding) -> Note:
        activities = [self.atlas.activities[at] for at in finding.programs[:_ACTIVITIES_NAMED]]
        topic = None if finding.topic is None else self.atlas.topics[finding.topic]
        return Note(finding.concepts, activities, len(finding.programs), topic)

    def orders(self) -> list[tuple[Topic, Topic]]:
        """The actual order beside the suggested one."""
        pairs = zip(self.used_topics, self._suggested, strict=True)
        return [(self.atlas.topics[actual], self.atlas.topics[other]) for actual, other in pairs]

    def is_out_of_order(self) -> bool:
        actual, suggested = map(self.coverage.steepness, (self.used_topics, self._suggested))
        return actual > _CLEARLY_STEEPER * suggested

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
