"""Two model versions side by side, for the admins' page and for Quality."""

from typing import Any

from django import template
from django.http import HttpRequest

from kcportal.common.http import page_of
from kcportal.courses.models import Course
from kcportal.jobs.derived import catch_up
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.versions import active_version
from kcportal.training.differences import differences_basis
from kcportal.training.jobs import compare_versions
from kcportal.training.models import VersionComparison

register = template.Library()


@register.inclusion_tag("training/two_versions.html", takes_context=True)
def latest_differences(context: template.Context, course: Course) -> dict[str, Any]:
    """The active version beside the one before it, if that can still be used."""
    active = active_version(course)
    earlier = active and course.versions.filter(number__lt=active.number).first()
    if not (active and earlier) or earlier.is_outdated:
        return {}
    request = context["request"]
    return side_by_side(request, earlier, active) | {"request": request, "user": request.user}


def side_by_side(request: HttpRequest, first: ModelVersion, second: ModelVersion) -> dict[str, Any]:
    """What `two_versions.html` shows: their stored comparison, or the job that makes it."""
    context: dict[str, Any] = {"first": first, "second": second}
    basis = differences_basis(first.course)
    stored = VersionComparison.objects.filter(first=first, second=second, basis=basis).first()
    if not stored:
        job = catch_up(compare_versions, first.course, basis, first=first.pk, second=second.pk)
        return context | {"job": job}
    versions = (first, second)
    page = page_of(request, stored.report["shifts"], size=25)
    return context | {
        "asked": stored.report["asked"],
        "figures": list(zip(versions, stored.report["figures"], strict=True)),
        "page": page,
        "shifts": [(each, zip(versions, each["firsts"], strict=True)) for each in page],
    }
