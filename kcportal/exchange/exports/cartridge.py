"""IMS Common Cartridge 1.1, the latest version that both Moodle and Canvas read."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.text import slugify

from kcportal.bundles.models import Placement
from kcportal.common.errors import Refused
from kcportal.courses.for_students import without_solution
from kcportal.courses.models import Activity, Course

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Page(NamedTuple):
    activity: Activity
    path: str


def write(course: Course) -> list[bytes]:
    placements = Placement.objects.filter(bundle__course=course).select_related("activity")
    if not placements:
        raise Refused(
            "A cartridge has a module for each bundle, and this course has no bundles yet."
        )
    pages = _pages(placement.activity for placement in placements)
    members = defaultdict(list)
    for placement, page in zip(placements, pages, strict=True):
        members[placement.bundle_id].append(page)
    modules = [(bundle, members[bundle.pk]) for bundle in course.bundles.in_teaching_order()]

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        context = {"course": course, "modules": modules, "pages": pages}
        manifest = render_to_string("exchange/imsmanifest.xml", context)
        archive.writestr("imsmanifest.xml", _NOT_XML.sub("", manifest))
        for activity, path in pages:
            shown = {"activity": without_solution(activity)}
            archive.writestr(path, render_to_string("exchange/cartridge_page.html", shown))
    return [buffer.getvalue()]


def _pages(activities: Iterable[Activity]) -> list[Page]:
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
        pages.append(Page(activity, f"pages/{name}.html"))
    return pages
