"""IMS Common Cartridge 1.1, the latest version that both Moodle and Canvas read."""

import io
import mimetypes
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import nh3
from django.template.loader import render_to_string
from django.utils.encoding import iri_to_uri
from django.utils.text import slugify

from kcportal.bundles.lessons import lessons_of
from kcportal.bundles.models import Placement
from kcportal.common.errors import Refused
from kcportal.courses import formulas, pictures
from kcportal.courses.for_students import StudentActivity
from kcportal.courses.models import Course

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TAG_OR_ENTITY = re.compile(r"<[^>]*>|&(?:lt|amp);")
_MARKUP_IN_A_NAME = str.maketrans("<>", "‹›")
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | formulas.TAGS,
    attributes={"*": set(), "a": {"href"}, "img": {"src", "alt"}}
    | dict.fromkeys(formulas.TAGS, formulas.ATTRIBUTES),
    attribute_filter=lambda _, name, value: (
        value if name == "href" else re.sub('["<>&]', "", value)
    ),
    link_rel=None,
)


class Page(NamedTuple):
    activity: StudentActivity
    title: str
    path: str


def write(course: Course) -> list[bytes]:
    members = defaultdict(list)
    for placement in Placement.objects.filter(bundle__course=course).select_related("activity"):
        members[placement.bundle_id].append(placement.activity)
    if not members:
        raise Refused(
            "A cartridge has a module for each bundle, and this course has no bundles yet."
        )
    let_out = lessons_of(course).for_students(chain.from_iterable(members.values()))
    shown = {
        bundle: [let_out[each.pk] for each in members[bundle.pk] if each.pk in let_out]
        for bundle in course.bundles.in_teaching_order()
    }
    pages = {page.activity.pk: page for page in _pages(chain.from_iterable(shown.values()))}
    modules = [
        (bundle.pk, _name(bundle.name), [pages[each.pk] for each in activities])
        for bundle, activities in shown.items()
        if activities
    ]
    digests = pictures.digests_in(page.activity.statement for page in pages.values())
    shown_pictures = list(filter(None, map(pictures.stored, sorted(digests))))
    files = {
        each.digest: each.digest + (mimetypes.guess_extension(each.media_type) or "")
        for each in shown_pictures
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        context = {
            "slug": course.slug,
            "title": _name(course.title),
            "modules": modules,
            "pages": pages.values(),
            "pictures": files.values(),
        }
        manifest = render_to_string("exchange/imsmanifest.xml", context)
        archive.writestr("imsmanifest.xml", _NOT_XML.sub("", manifest))
        for page in pages.values():
            html = pictures.with_sources(_html(page), lambda digest: files.get(digest, ""))
            archive.writestr(page.path, html)
        for picture in shown_pictures:
            archive.writestr(f"pages/{files[picture.digest]}", bytes(picture.data))
    return [buffer.getvalue()]


def _html(page: Page) -> str:
    """A page that is still the same once Moodle has cleaned it and then decoded its entities.

    An element around each `<` and `&` of the text keeps it from joining what follows it. No
    attribute has a quotation mark to decode: addresses are percent-encoded, and others lose theirs.
    """
    context = {"activity": page.activity, "url": iri_to_uri(page.activity.url)}
    body = _CLEANER.clean(render_to_string("exchange/cartridge_body.html", context))
    fenced = _TAG_OR_ENTITY.sub(_fenced, body)
    return render_to_string("exchange/cartridge_page.html", {"title": page.title, "body": fenced})


def _fenced(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("<") else f"<span>{found[0]}</span>"


def _name(text: str) -> str:
    """A name in which Moodle, which takes some names for HTML, finds no tag or entity."""
    return re.sub(r"&(?=[\w#])", "&\u2060", text.translate(_MARKUP_IN_A_NAME))


def _pages(activities: Iterable[StudentActivity]) -> list[Page]:
    """A page for each activity.

    Canvas shows a page under its file's name, so that is made from the title.
    """
    pages = []
    taken = set()
    numbers = defaultdict[str, "count[int]"](lambda: count(2))
    for activity in activities:
        name = stem = slugify(activity.title, allow_unicode=True)[:60] or activity.kind
        while name in taken:
            name = f"{stem}-{next(numbers[stem])}"
        taken.add(name)
        pages.append(Page(activity, _name(activity.title), f"pages/{name}.html"))
    return pages
