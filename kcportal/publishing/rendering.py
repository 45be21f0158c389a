"""Students' pages as HTML. They are the same for everyone, so each is rendered once."""

import threading
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.core.paginator import Paginator
from django.http import Http404
from django.template.loader import render_to_string

from kcportal.bundles.board import Item
from kcportal.courses.models import Course
from kcportal.publishing.contents import Contents
from kcportal.publishing.lessons import lesson_of
from kcportal.publishing.models import Publication

_LINKS_PER_PAGE = 200
_COURSES_KEPT = 8
_CHARACTERS_KEPT = 20_000_000

# One at a time: a class that arrives together then takes one thread's share from the staff.
_rendering = threading.Lock()


class Place(NamedTuple):
    """A page within a publication. With neither a bundle nor an activity, it is the first."""

    bundle: int | None = None
    activity: int | None = None
    page: int | None = None


class Link(NamedTuple):
    topic: str
    title: str
    query: str
    kind: str  # empty for a bundle


def _key(publication: Publication, place: Place, base: str) -> object:
    course = publication.course
    subject = publication.topic_id, publication.bundle_id
    return _state_of(course), subject, place, base


@cached(LRUCache(_CHARACTERS_KEPT, getsizeof=len), _key, condition=threading.Condition())
def page_of(publication: Publication, place: Place, base: str) -> str:
    """The HTML of one page. `base` is what the page's links to its siblings start with."""
    with _rendering:
        return _rendered(publication, _contents_of(publication.course), place, base)


def _state_of(course: Course) -> object:
    """What a course's pages depend on. The stamp tells it from one in a restored database."""
    return course.pk, course.revision, course.stamp


@cached(LRUCache(_COURSES_KEPT), _state_of)
def _contents_of(course: Course) -> Contents:
    return Contents(course)


def _rendered(publication: Publication, contents: Contents, place: Place, base: str) -> str:
    course = publication.course
    items = contents.of(publication)
    context = {"course_title": course.title, "title": str(publication), "base": base}
    bundle = place.bundle or publication.bundle_id
    if not (bundle or place.activity):
        page = Paginator(items, _LINKS_PER_PAGE).get_page(place.page)
        listing = {"page": page, "links": _links(course, list(page))}
        return render_to_string("publishing/contents.html", context | listing)
    # A link to an activity goes on working once it has been put in a bundle.
    holding = (each for each in items if place.activity in contents.activities_in(each))
    named = (each for each in items if each.is_bundle and each.pk == bundle)
    if not (item := next(named if bundle else holding, None)):
        raise Http404
    (link,) = _links(course, [item])
    lesson = lesson_of(course, contents.activities_in(item), contents.published(publication))
    shown = {"lesson": lesson, "heading": link.title, "has_contents": not publication.bundle_id}
    return render_to_string("publishing/lesson.html", context | shown)


def _links(course: Course, items: list[Item]) -> list[Link]:
    bundles = course.bundles.filter(pk__in=[item.pk for item in items if item.is_bundle])
    loose = course.activities.filter(pk__in=[item.pk for item in items if not item.is_bundle])
    links = {
        (True, pk): (name, f"bundle={pk}", "") for pk, name in bundles.values_list("pk", "name")
    }
    for pk, title, kind in loose.values_list("pk", "title", "kind"):
        links[False, pk] = title, f"activity={pk}", kind
    return [
        Link(topic.name if topic else "", *links.get((is_bundle, pk), ("", "", "")))
        for topic, is_bundle, pk in items
    ]
