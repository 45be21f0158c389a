from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from kcportal.courses.access import for_members
from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.forms import MatchFilter
from kcportal.recommendations.ranking import recommend
from kcportal.recommendations.versions import NoModel


@for_members
def activity(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    activities = course.activities.select_related("topic", "placement__bundle")
    shown, form = get_object_or_404(activities, pk=pk), MatchFilter(request.GET)
    context: dict[str, Any] = {"activity": shown, "form": form}
    try:
        catalogue = catalogue_of(course)
    except NoModel as reason:
        context["no_model"] = reason
    else:
        matches = recommend(catalogue, shown, top=8, **form.chosen())
        found, encoded = activities.in_bulk([m.entry.pk for m in matches]), catalogue.encode(shown)
        context["comparisons"] = [
            compare(catalogue, shown, found[match.entry.pk], encoded)
            for match in matches
            if match.entry.pk in found
        ]
    return render(request, "recommendations/activity.html", context)


@for_members
def comparison(request: HttpRequest, course: Course, pk: int, other: int) -> HttpResponse:
    activities = course.activities.select_related("topic")
    left, right = get_object_or_404(activities, pk=pk), get_object_or_404(activities, pk=other)
    context = {"comparison": compare(catalogue_of(course), left, right)}
    return render(request, "recommendations/compare.html", context)
