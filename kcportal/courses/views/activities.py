from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kcportal.common.errors import Conflict, Refused
from kcportal.common.http import page_of
from kcportal.courses.access import for_instructors, for_members
from kcportal.courses.actions import topics_named
from kcportal.courses.activities import delete_activity, save_activity
from kcportal.courses.forms import ActivityFilter, ActivityForm
from kcportal.courses.models import Activity, Course


@for_members
def activity_list(request: HttpRequest, course: Course) -> HttpResponse:
    form = ActivityFilter(request.GET, course)
    page = page_of(request, form.activities().select_related("topic", "placement__bundle"))
    return render(request, "courses/activities.html", {"form": form, "page": page})


@for_instructors
def edit(request: HttpRequest, course: Course, pk: int | None = None) -> HttpResponse:
    activity = (
        Activity(course=course) if pk is None else get_object_or_404(course.activities, pk=pk)
    )
    form, theirs = ActivityForm(request.POST.copy() or None, activity), None
    if form.is_valid():
        try:
            _save(form)
        except Conflict as error:
            theirs = get_object_or_404(course.activities, pk=pk)
            form.data["based_on"] = theirs.revision  # type: ignore[index]
            form.add_error(None, f"{error} Their version is below; save again to replace it.")
        except Refused as error:
            form.add_error("code", str(error))
        else:
            messages.success(request, "Saved.")
            return redirect(activity)
    context = {"form": form, "activity": activity, "theirs": theirs}
    return render(request, "courses/edit.html", context)


@transaction.atomic
def _save(form: ActivityForm) -> None:
    activity, topic = form.instance, form.cleaned_data["topic_name"]
    activity.topic = topics_named(activity.course, [topic]).get(topic)
    activity.revision = form.cleaned_data["based_on"]
    save_activity(activity)


@for_instructors
def delete(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    activity = get_object_or_404(course.activities, pk=pk)
    if request.method != "POST":
        return render(request, "courses/delete_activity.html", {"activity": activity})
    delete_activity(activity)
    messages.success(request, f"Deleted “{activity}”.")
    return redirect("courses:activities", course.slug)
