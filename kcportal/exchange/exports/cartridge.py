"""IMS Common Cartridge 1.3."""

import io
import re
import zipfile

from django.template.loader import render_to_string

from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.exchange.exports.for_students import without_solution

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(course: Course) -> list[bytes]:
    bundles = list(course.bundles.prefetch_related("placements__activity"))
    activities = [placement.activity for bundle in bundles for placement in bundle.placements.all()]
    if not activities:
        raise Refused(
            "A cartridge has a module for each bundle, and this course has no bundles yet."
        )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        context = {"course": course, "bundles": bundles, "activities": activities}
        manifest = render_to_string("exchange/imsmanifest.xml", context)
        archive.writestr("imsmanifest.xml", _NOT_XML.sub("", manifest))
        for activity in activities:
            page = render_to_string(
                "exchange/cartridge_page.html", {"activity": without_solution(activity)}
            )
            archive.writestr(f"pages/{activity.pk}.html", page)
    return [buffer.getvalue()]
