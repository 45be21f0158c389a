from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.edits import RenameForm
from kcportal.common.forms import NameForm, valid
from kcportal.courses import actions
from kcportal.courses.access import requires
from kcportal.courses.forms import TopicMoveForm
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.editing.actions import delete_topic
from kcportal.history.notices import announce


@requires(Permission.EDIT_ACTIVITIES)
def topics(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        actions.topics_named(course, [valid(NameForm(request.POST))["name"]])
        return redirect("editing:topics", course.slug)
    listed = course.topics.annotate(size=Count("activities")).order_by("position")
    return render(request, "editing/topics.html", {"topics": listed})


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def change_topic(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    topic = get_object_or_404(course.topics, pk=pk)
    if "delete" in request.POST:
        announce(request, delete_topic(course, user_of(request), topic.pk))
    else:
        actions.rename_topic(course, pk, RenameForm(request.POST).edit())
    return redirect("editing:topics", course.slug)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def reorder_topics(request: HttpRequest, course: Course) -> HttpResponse:
    move = valid(TopicMoveForm(request.POST))
    actions.move_topic(course, move["topic"], move["before"])
    return redirect("editing:topics", course.slug)
