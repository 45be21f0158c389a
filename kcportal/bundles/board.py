"""A course's proposals, bundles and loose activities, sorted into topics."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kcportal.bundles.models import Bundle
from kcportal.bundles.proposals import Proposal, Proposer
from kcportal.common.http import with_neighbours
from kcportal.courses.models import IN_BOOK_ORDER, Course, Topic
from kcportal.recommendations.entries import Entry

Members = Mapping[int, list[int]]  # by bundle


class Item(NamedTuple):
    """A bundle, or else a loose activity. The board is paged by these."""

    topic: Topic | None
    is_bundle: bool
    pk: int


class Card(NamedTuple):
    bundle: Bundle
    members: list[Entry]


@dataclass
class Section:
    topic: Topic | None
    proposals: list[Proposal] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    loose: list[Entry] = field(default_factory=list)

    @property
    def neighbours(self) -> list[tuple[Card | None, Card, Card | None]]:
        """Each card with those above and below it."""
        return with_neighbours(self.cards)


def items_of(course: Course, members: Members, only: Topic | None) -> list[Item]:
    """The course's bundles and loose activities, in teaching order."""
    topics: dict[int | None, Topic | None] = {topic.pk: topic for topic in course.topics.all()}
    topics[None] = None
    topic_of = dict(course.activities.order_by(*IN_BOOK_ORDER).values_list("pk", "topic"))
    bundles: dict[int | None, list[int]] = defaultdict(list)
    loose: dict[int | None, list[int]] = defaultdict(list)
    for bundle, pks in members.items():
        first, *_ = (topic_of.pop(pk, None) for pk in pks)
        bundles[first].append(bundle)
    for pk, topic in topic_of.items():
        loose[topic].append(pk)
    return [
        Item(topic, is_bundle, pk)
        for number, topic in topics.items()
        if not only or topic == only
        for is_bundle, pks in ((True, bundles[number]), (False, loose[number]))
        for pk in pks
    ]


def sections_of(
    course: Course, items: Iterable[Item], members: Members, proposer: Proposer | None
) -> list[Section]:
    items = list(items)
    bundles = course.bundles.prefetch_related("placements").in_bulk(
        [item.pk for item in items if item.is_bundle]
    )
    pks = [pk for item in items for pk in (members[item.pk] if item.is_bundle else [item.pk])]
    rows = course.activities.filter(pk__in=pks).values_list(*Entry._fields)
    entries = {row[0]: Entry(*row) for row in rows}
    sections = {item.topic: Section(item.topic) for item in items}
    for topic, is_bundle, pk in items:
        if is_bundle and pk in bundles:
            shown = [entries[each] for each in bundles[pk].members if each in entries]
            sections[topic].cards.append(Card(bundles[pk], shown))
        elif not is_bundle and pk in entries:
            sections[topic].loose.append(entries[pk])
    if proposer:
        for section in sections.values():
            proposals = proposer.led_by(entry.pk for entry in section.loose)
            section.proposals = sorted(proposals, key=lambda proposal: -proposal.score)
    return list(sections.values())
