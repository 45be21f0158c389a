from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.forms import valid
from kcportal.common.http import back
from kcportal.courses.access import other_courses, requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.findings import actions
from kcportal.findings.groups import GROUPS, groups_of
from kcportal.history.undoing import latest_steps
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.elsewhere import fill_for
from kcportal.recommendations.kcs import KcBook

_SHOWN_OF_EACH_GROUP = 5
_SHOWN_OF_ONE_GROUP = 200


class DismissalForm(forms.Form):
    key = forms.CharField(max_length=80)
    restore = forms.BooleanField(required=False)


@requires(Permission.READ_CURATION)
def findings(request: HttpRequest, course: Course) -> HttpResponse:
    only = request.GET["group"] if request.GET.get("group") in GROUPS else ""
    dismissed = "dismissed" in request.GET
    most = _SHOWN_OF_ONE_GROUP if only or dismissed else _SHOWN_OF_EACH_GROUP
    context = {
        "groups": groups_of(catalogue_of(course), most, only, dismissed),
        "only": only,
        "dismissed": dismissed,
        "has_dismissed": course.dismissals.exists(),
    }
    context |= latest_steps(course, user_of(request))
    return render(request, "findings/findings.html", context)


@requires(Permission.READ_CURATION)
def summary(request: HttpRequest, course: Course) -> HttpResponse:
    """The groups of findings with their sizes, which the overview loads apart."""
    groups = groups_of(catalogue_of(course), _SHOWN_OF_EACH_GROUP)
    return render(request, "findings/summary.html", {"groups": groups})


@requires(Permission.CURATE)
@require_POST
def dismiss(request: HttpRequest, course: Course) -> HttpResponse:
    data = valid(DismissalForm(request.POST))
    if data["restore"]:
        actions.restore(course, data["key"])
    else:
        actions.dismiss(course, data["key"])
        messages.success(request, "Dismissed. The end of the page leads to what was dismissed.")
    return back(request)


@requires(Permission.READ_CURATION)
def gap(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """What other courses have for an activity that lacks its example or its practice."""
    activity = get_object_or_404(course.activities, pk=pk)
    user = user_of(request)
    key = request.GET.get("kc", "")
    book = KcBook(course)
    context = {
        "activity": activity,
        "kc_name": book.name(key) if key in book else "",
        "comparisons": fill_for(user, activity, key),
        "has_others": other_courses(user, course).exists(),
    }
    return render(request, "findings/gap.html", context)
