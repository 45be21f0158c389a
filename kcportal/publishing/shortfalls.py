"""What students would miss in a publication."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from kcportal.bundles.lessons import lessons_of
from kcportal.common.text import counted, listed
from kcportal.courses.models import Activity, Kind, Topic
from kcportal.publishing.contents import FOREVER, Contents, members_of
from kcportal.publishing.help import Screen
from kcportal.publishing.models import Publication
from kcportal.publishing.withheld import unconfirmed_leaks
from kcportal.recommendations.models import Choice


class Shortfall(NamedTuple):
    kind: str
    text: str
    remedy: str = ""  # the address of the page on which it is mended
    topic: Topic | None = None  # whose publication would mend it


def shortfalls_of(publication: Publication) -> list[Shortfall]:
    review = _Review(publication)
    return [*review.of_activities(), *review.of_help()]


class _Review:
    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._course = course = publication.course
        self._lessons = lessons_of(course)
        contents = Contents(
            self._lessons, at=max(filter(None, [publication.opens_at, timezone.now()]))
        )
        self._own = members_of(Contents(self._lessons, at=FOREVER).of(publication))
        self._published = contents.published(publication) | self._own
        self._challenges = self._own - self._lessons.examples
        choices = course.choices.final().select_related("challenge", "example")
        self._choices = [each for each in choices if each.challenge_id in self._own]

    def _address(self, view: str, **query: object) -> str:
        return reverse(view, args=[self._course.slug], query=query)

    def _own_among(self, **conditions: object) -> set[int]:
        pks = self._course.activities.filter(**conditions).values_list("pk", flat=True)
        return self._own.intersection(pks)

    def of_activities(self) -> Iterator[Shortfall]:
        topic_pk = self._publication.topic_id or ""
        if held := self._own_among(hold__gt=""):
            text = f"An import has held back {counted(len(held), 'activity')}."
            yield Shortfall("held", text, self._address("publishing:held", topic=topic_pk))
        leaks = unconfirmed_leaks(self._course, among=self._own)
        if spoilers := {leak.activity for leak in leaks}:
            text = f"Students do not get all of {counted(len(spoilers), 'activity')}"
            text += ", because that could give a solution away."
            yield Shortfall("spoilers", text, self._address("publishing:leaks"))
        if in_doubt := self._own_among(blanks_in_doubt=True, kind=Kind.CHALLENGE):
            text = f"Confirm the blanks of {counted(len(in_doubt), 'challenge')} to show the code."
            remedy = self._address("bundles:activities", blanks_in_doubt="on")
            yield Shortfall("blanks", text, remedy)
        if unlinked := self._own_among(kind=Kind.CHALLENGE, url="", section__gt="", hold=""):
            text = f"There is no link to a live page for {counted(len(unlinked), 'challenge')}."
            text += " If your book is online, import it again with its address."
            yield Shortfall("unlinked", text, self._address("exchange:upload"))
        if topic := self._publication.topic:
            elsewhere = set(topic.activities.values_list("pk", flat=True)) - self._published
            for home, size in self._by_topic(elsewhere).items():
                text = f"A bundle takes {counted(size, 'activity')} of this topic to {_name(home)}."
                yield Shortfall("bundled-elsewhere", text, topic=home)

    def of_help(self) -> Iterator[Shortfall]:
        publication = self._publication
        prepare = self._address("preparing:prepare", topic=publication.topic_id or "")
        if not self._course.versions.filter(is_active=True).exists():
            text = "The course is not trained, so there are no marked lines and no suggestions."
            yield Shortfall("untrained", text, self._course.get_absolute_url())
        if unprepared := len(self._challenges) - len(self._choices):
            instead = "no help" if publication.only_chosen_help else "the portal's suggestions"
            text = f"Students get {instead} for {counted(unprepared, 'unprepared challenge')}."
            yield Shortfall("unprepared", text, prepare)
        needing = defaultdict(list)
        for choice in self._choices:
            unit = self._lessons.unit_of.get(choice.example_id or 0)
            if unit and choice.example_id not in self._published:
                needing[unit.topic].append(choice.challenge_id)
        for home, pks in needing.items():
            text = f"The help chosen for {counted(len(pks), 'challenge')} is in {_name(home)}."
            remedy = self._address("preparing:prepare", challenge=pks[0])
            yield Shortfall("unpublished-help", text, remedy, home)
        if stopped := [each.challenge for each in self._choices if self._is_stopped(each)]:
            text = f"The example chosen for {listed(stopped)} is now held or would spoil something."
            remedy = self._address("preparing:prepare", challenge=stopped[0].pk)
            yield Shortfall("stopped-help", text, remedy)

    def _is_stopped(self, choice: Choice) -> bool:
        example: Activity | None = choice.example
        return bool(example and Screen(self._lessons, choice.challenge).obstacle_to(example))

    def _by_topic(self, pks: set[int]) -> Counter[Topic | None]:
        unit_of = self._lessons.unit_of
        return Counter(unit_of[pk].topic for pk in sorted(pks) if pk in unit_of)


def _name(unpublished: Topic | None) -> str:
    if not unpublished:
        return "no topic, where only the whole course's link leads"
    return f"“{unpublished}”, which is not open to students"
