"""Which bundles and activities a publication holds, and on which page each stands."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby

from django.utils import timezone

from kcportal.bundles.lessons import Lessons, Unit
from kcportal.courses.models import Activity, Kind
from kcportal.publishing.models import Publication

FOREVER = datetime.max.replace(tzinfo=UTC)  # when every opening date has come

_ENOUGH_FOR_A_PAGE = 10  # activities. The page then ends with its section
_MOST_ON_A_PAGE = 24


class Contents:
    """What a course's links open, now or at another time."""

    def __init__(self, lessons: Lessons, at: datetime | None = None) -> None:
        self.lessons = lessons
        publications = list(lessons.course.publications.all())
        self._limited = [each for each in publications if each.only_chosen_help]
        at = at or timezone.now()
        self._open = [each for each in publications if (each.opens_at or at) <= at]
        self._waiting = [each for each in publications if (each.opens_at or at) > at]

    def of(self, publication: Publication) -> list[Unit]:
        return self._opened_by([publication])

    def published(self, *previewed: Publication) -> set[int]:
        """The activities that any open link leads to, or that a previewed one would."""
        return members_of(self._opened_by([*self._open, *previewed]))

    def challenge_with_hints(self, pk: int, link: Publication | None = None) -> Activity | None:
        """The challenge, if this link or else any open one offers help with attempts at it."""
        links = [each for each in ([link] if link else self._open) if each.helps_with_attempts]
        challenge = self.lessons.course.activities.filter(pk=pk, kind=Kind.CHALLENGE).first()
        unit = self.lessons.unit_of.get(pk)
        if not (challenge and unit and self._opened_by(links, [unit])):
            return None
        return challenge if self.lessons.for_students([challenge]) else None

    def gives_only_chosen_help(self, publication: Publication, unit: Unit) -> bool:
        """Whether a topic or bundle limits help. Like its date, that holds in a wider link."""
        own = (each for each in self._limited if _is_of(each, unit))
        return publication.only_chosen_help or any(own)

    def _opened_by(
        self, publications: Sequence[Publication], among: Sequence[Unit] = ()
    ) -> list[Unit]:
        """A topic or a bundle that opens later is left out of a wider link too."""
        whole = any(each.kind == "course" for each in publications)
        topics = {each.topic_id for each in publications if each.topic_id}
        bundles = {each.bundle_id for each in publications if each.bundle_id}
        later_topics = {each.topic_id for each in self._waiting if each.topic_id}
        later_bundles = {each.bundle_id for each in self._waiting if each.bundle_id}

        def is_open(unit: Unit) -> bool:
            topic = unit.topic and unit.topic.pk
            in_a_wider_link = topic in topics or (whole and topic not in later_topics)
            return unit.bundle in bundles or (in_a_wider_link and unit.bundle not in later_bundles)

        return list(filter(is_open, among or self.lessons.units))


def _is_of(publication: Publication, unit: Unit) -> bool:
    if publication.bundle_id:
        return publication.bundle_id == unit.bundle
    return bool(unit.topic and unit.topic.pk == publication.topic_id)


def members_of(units: Iterable[Unit]) -> set[int]:
    return {pk for unit in units for pk in unit.members}


def sections_of(units: Iterable[Unit]) -> Iterator[list[Unit]]:
    """The runs of units under one heading of a book. A unit without one stands alone."""
    for (_, section), run in groupby(units, lambda unit: (unit.topic, unit.section)):
        together = list(run)
        yield from [together] if section else ([unit] for unit in together)


def pages_of(units: Sequence[Unit]) -> list[list[Unit]]:
    """Pages of one topic each, which end with a section unless that is long."""
    pages: list[list[Unit]] = []
    size = 0
    for section in sections_of(units):
        has_room = pages and size < _ENOUGH_FOR_A_PAGE and pages[-1][0].topic == section[0].topic
        for piece in (piece for unit in section for piece in _pieces_of(unit)):
            if not has_room or size + len(piece.members) > _MOST_ON_A_PAGE:
                pages.append([])
                size = 0
            has_room = True
            pages[-1].append(piece)
            size += len(piece.members)
    return pages


def _pieces_of(unit: Unit) -> Iterator[Unit]:
    for start in range(0, len(unit.members), _MOST_ON_A_PAGE):
        yield unit._replace(members=unit.members[start : start + _MOST_ON_A_PAGE])
