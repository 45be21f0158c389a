from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Refused
from kcportal.common.forms import NameForm, valid
from kcportal.courses import actions
from kcportal.courses.access import for_instructors, for_members, may_create_courses
from kcportal.courses.models import Course, Kind


def course_list(request: HttpRequest) -> HttpResponse:
    courses = Course.objects.visible_to(user_of(request)).annotate(size=Count("activities"))
    context = {
        "courses": courses.order_by("title"),
        "may_create": may_create_courses(user_of(request)),
    }
    return render(request, "courses/list.html", context)


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    title = valid(NameForm(request.POST))["name"]
    return redirect(actions.create_course(title, user_of(request)))


@for_members
def home(request: HttpRequest, course: Course) -> HttpResponse:
    topics = course.topics.order_by("position").annotate(
        examples=Count("activities", filter=Q(activities__kind=Kind.EXAMPLE)),
        challenges=Count("activities", filter=Q(activities__kind=Kind.CHALLENGE)),
        loose=Count("activities", filter=Q(activities__placement=None)),
    )
    counts = course.activities.aggregate(
        examples=Count("pk", filter=Q(kind=Kind.EXAMPLE)),
        challenges=Count("pk", filter=Q(kind=Kind.CHALLENGE)),
        without_topic=Count("pk", filter=Q(topic=None)),
        loose=Count("pk", filter=Q(placement=None)),
    )
    return render(request, "courses/home.html", {"topics": topics, "counts": counts})


@for_instructors
def settings(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        actions.rename_course(course, valid(NameForm(request.POST))["name"])
        return redirect("courses:settings", course.slug)
    return render(request, "courses/settings.html")


@for_instructors
@require_POST
def delete(request: HttpRequest, course: Course) -> HttpResponse:
    if request.POST.get("slug", "").strip() != course.slug:
        raise Refused(f"Nothing was deleted. To delete this course, type {course.slug}.")
    actions.delete_course(course)
    messages.success(request, f"Deleted “{course}”.")
    return redirect("courses:list")


@for_instructors
def topics(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        actions.topics_named(course, [valid(NameForm(request.POST))["name"]])
        return redirect("courses:topics", course.slug)
    listed = course.topics.annotate(size=Count("activities")).order_by("position")
    return render(request, "courses/topics.html", {"topics": listed})


@for_instructors
@require_POST
def change_topic(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    topic = get_object_or_404(course.topics, pk=pk)
    match request.POST.get("do"):
        case "up" | "down" as direction:
            actions.move_topic(topic, -1 if direction == "up" else 1)
        case "delete":
            actions.delete_topic(topic)
            messages.success(request, f"Deleted the topic “{topic}”. Its activities are kept.")
        case _:
            actions.rename_topic(topic, valid(NameForm(request.POST))["name"])
    return redirect("courses:topics", course.slug)
