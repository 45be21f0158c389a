"""Students' pages as HTML. They are the same for everyone, so each is rendered once."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.core.paginator import Paginator
from django.http import Http404
from django.template.loader import render_to_string
from django.utils import timezone

from kcportal.bundles.lessons import Lessons, Unit, lessons_of
from kcportal.publishing.contents import FOREVER, Contents, members_of, pages_of, sections_of
from kcportal.publishing.models import Publication
from kcportal.publishing.pages import Page

_PAGES_LISTED = 20
_CHARACTERS_KEPT = 20_000_000


class Location(NamedTuple):
    """Where in a publication. With none of the first three, it is the table of contents."""

    bundle: int | None = None
    activity: int | None = None
    part: int | None = None
    page: int | None = None  # of the table of contents


class Link(NamedTuple):
    topic: str
    title: str
    query: str
    examples: int
    challenges: int


def _key(publication: Publication, place: Location, base: str, is_preview: bool) -> object:
    course = publication.course
    subject = publication.topic_id, publication.bundle_id, publication.pk and publication.secret
    waiting = course.publications.filter(opens_at__gt=timezone.now()).count()
    return course.revision, waiting, subject, place, base, is_preview


@cached(LRUCache(_CHARACTERS_KEPT, getsizeof=len), _key, condition=threading.Condition())
def page_of(publication: Publication, place: Location, base: str, is_preview: bool) -> str:
    """The HTML of one page. `base` is what the page's links to its siblings start with."""
    contents = Contents(lessons_of(publication.course), FOREVER if is_preview else None)
    parts = pages_of(contents.of(publication))
    context = {
        "course_title": publication.course.title,
        "title": str(publication),
        "base": base,
        "is_preview": is_preview,
        "hint_link": publication.secret if publication.helps_with_attempts else "",
    }
    if not (number := _number_of_the_part(parts, place)):
        listed = Paginator(list(enumerate(parts, 1)), _PAGES_LISTED).get_page(place.page)
        links = [link for at, units in listed for link in _links(contents.lessons, units, at)]
        listing = {"page": listed, "links": links}
        return render_to_string("publishing/contents.html", context | listing)
    units = parts[number - 1]
    lesson = {
        "heading": str(publication.bundle or units[0].topic or publication),
        "sections": Page(publication, contents, units).sections,
        "page": Paginator(parts, 1).page(number),
    }
    return render_to_string("publishing/lesson.html", context | lesson)


def _number_of_the_part(parts: list[list[Unit]], place: Location) -> int | None:
    if place.bundle or place.activity:
        for number, units in enumerate(parts, 1):
            has_the_bundle = place.bundle and any(unit.bundle == place.bundle for unit in units)
            if has_the_bundle or place.activity in members_of(units):
                return number
        raise Http404
    if place.part:
        return min(place.part, len(parts))
    return 1 if len(parts) == 1 else None


def _links(lessons: Lessons, units: list[Unit], part: int) -> Iterator[Link]:
    """A link to each section of which students get anything."""
    course = lessons.course
    let_out = lessons.for_students(course.activities.filter(pk__in=members_of(units)))
    bundles = course.bundles.in_bulk([unit.bundle for unit in units if unit.bundle])
    for section in sections_of(units):
        first = section[0]
        if pks := [pk for unit in section for pk in unit.members if pk in let_out]:
            title = first.section or bundles.get(first.bundle or 0) or let_out[pks[0]]
            examples = len(lessons.examples.intersection(pks))
            query = f"part={part}#section-{first.members[0]}"
            yield Link(str(first.topic or ""), str(title), query, examples, len(pks) - examples)
