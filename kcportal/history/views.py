from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Conflict
from kcportal.common.forms import NumbersField, valid
from kcportal.common.http import back, page_of
from kcportal.courses.access import requires
from kcportal.courses.forms import ActivityFilter
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.history import undoing
from kcportal.history.deletion import delete_activities
from kcportal.history.notices import announce


class DeletionForm(forms.Form):
    activities = NumbersField(error_messages={"required": "Tick those to delete first."})


@requires(Permission.READ_CURATION)
def changes(request: HttpRequest, course: Course) -> HttpResponse:
    steps = course.changes.select_related("author").defer("before", "after")
    return render(request, "history/changes.html", {"page": page_of(request, steps)})


@requires(Permission.CURATE)
@require_POST
def undo(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    if remark := undoing.undo(get_object_or_404(course.changes, pk=pk), user_of(request)):
        messages.warning(request, remark)
    # A queue goes back to the question that the step had answered.
    question = request.POST.get("question", "")
    return redirect(question) if question.startswith(course.get_absolute_url()) else back(request)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def delete(request: HttpRequest, course: Course) -> HttpResponse:
    """Delete the ticked activities, or all that the list's filters found.

    The filters are the query.
    """
    if "all" in request.POST:
        pks = _all_found(request, course)
    else:
        pks = valid(DeletionForm(request.POST))["activities"]
    change = delete_activities(course, user_of(request), pks)
    announce(request, change)
    return redirect(reverse("bundles:activities", args=[course.slug], query=request.GET))


def _all_found(request: HttpRequest, course: Course) -> list[int]:
    pks = list(ActivityFilter(request.GET, course).activities().values_list("pk", flat=True))
    if request.POST["all"] != str(len(pks)):
        raise Conflict("The list has changed since you saw it, so nothing was deleted.")
    return pks
