"""Students' pages as HTML. They are the same for everyone, so each is rendered once."""

import threading
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.core.paginator import Paginator
from django.http import Http404
from django.template.loader import render_to_string

from kcportal.bundles.board import Item
from kcportal.courses.guard import Guard
from kcportal.courses.models import Activity, Course, Kind
from kcportal.publishing.contents import Contents
from kcportal.publishing.lessons import lesson_of
from kcportal.publishing.models import Publication

_LINKS_PER_PAGE = 200
_ACTIVITIES_PER_PAGE = 24
_COURSES_KEPT = 8
_CHARACTERS_KEPT = 20_000_000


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
    return _rendered(publication, _contents_of(publication.course), place, base)


def _state_of(course: Course) -> object:
    """What a course's pages depend on. The stamp tells it from one in a restored database."""
    return course.pk, course.revision, course.stamp


@cached(LRUCache(_COURSES_KEPT), _state_of, condition=threading.Condition())
def _contents_of(course: Course) -> Contents:
    return Contents(course)


def _rendered(publication: Publication, contents: Contents, place: Place, base: str) -> str:
    course = publication.course
    items = contents.of(publication)
    context = {"course_title": course.title, "title": str(publication), "base": base}
    bundle = place.bundle or publication.bundle_id
    if not (bundle or place.activity):
        listed = Paginator(items, _LINKS_PER_PAGE).get_page(place.page)
        listing = {"page": listed, "links": _links(contents, list(listed)), "place": base}
        return render_to_string("publishing/contents.html", context | listing)
    # A link to an activity goes on working once it has been put in a bundle.
    holding = (each for each in items if place.activity in contents.activities_in(each))
    named = (each for each in items if each.is_bundle and each.pk == bundle)
    if not (item := next(named if bundle else holding, None)):
        raise Http404
    if not (links := _links(contents, [item])) and not publication.bundle_id:
        raise Http404
    members = sorted(_members(contents, [item])[item], key=lambda each: each.kind != Kind.EXAMPLE)
    pks = [member.pk for member in members]
    number = pks.index(place.activity) // _ACTIVITIES_PER_PAGE + 1 if place.activity in pks else 1
    page = Paginator(members, _ACTIVITIES_PER_PAGE).get_page(place.page or number)
    shown = {
        "lesson": lesson_of(course, members, list(page), contents.published(publication)),
        "heading": links[0].title if links else str(publication),
        "has_contents": not publication.bundle_id,
        "page": page,
        "place": f"{base}bundle={item.pk}&",
    }
    return render_to_string("publishing/lesson.html", context | shown)


def _members(contents: Contents, items: list[Item]) -> dict[Item, list[Activity]]:
    pks = {item: contents.activities_in(item) for item in items}
    found = contents.course.activities.in_bulk([pk for each in pks.values() for pk in each])
    return {item: [found[pk] for pk in pks[item] if pk in found] for item in items}


def _links(contents: Contents, items: list[Item]) -> list[Link]:
    """A link to each item of which students get anything."""
    course = contents.course
    bundles = course.bundles.in_bulk([item.pk for item in items if item.is_bundle])
    guard = Guard(course)
    links = []
    for item, members in _members(contents, items).items():
        if not (first := next(guard.for_students(members), None)):
            continue
        topic = item.topic.name if item.topic else ""
        if not item.is_bundle:
            links.append(Link(topic, first.title, f"activity={item.pk}", first.kind))
        elif item.pk in bundles:
            links.append(Link(topic, bundles[item.pk].name, f"bundle={item.pk}", ""))
    return links
