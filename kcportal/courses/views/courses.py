from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Refused
from kcportal.common.forms import NameForm, valid
from kcportal.common.once import once
from kcportal.courses import actions
from kcportal.courses.access import libraries_for, may, may_create_courses, requires
from kcportal.courses.forms import CourseForm
from kcportal.courses.models import Course, Kind
from kcportal.courses.permissions import Permission


def course_list(request: HttpRequest) -> HttpResponse:
    size = Count("activities", filter=Q(activities__is_deleted=False))
    courses = Course.objects.visible_to(user_of(request)).annotate(size=size)
    context = {
        "courses": courses.order_by("title"),
        "libraries": libraries_for(user_of(request)).exclude(pk__in=courses.values("pk")),
        "may_create": may_create_courses(user_of(request)),
    }
    return render(request, "courses/list.html", context)


@require_POST
@once
def create(request: HttpRequest) -> HttpResponse:
    title = valid(NameForm(request.POST))["name"]
    return redirect(actions.create_course(title, user_of(request)))


@requires(Permission.READ_ACTIVITIES)
def home(request: HttpRequest, course: Course) -> HttpResponse:
    if not may(user_of(request), Permission.READ_CURATION, course):
        return redirect("bundles:activities", course.slug)
    topics = course.topics.order_by("position").annotate(
        examples=Count("activities", filter=Q(activities__kind=Kind.EXAMPLE)),
        challenges=Count("activities", filter=Q(activities__kind=Kind.CHALLENGE)),
    )
    counts = course.activities.aggregate(
        examples=Count("pk", filter=Q(kind=Kind.EXAMPLE)),
        challenges=Count("pk", filter=Q(kind=Kind.CHALLENGE)),
        unsolved=Count("pk", filter=Q(is_unsolved=True)),
        without_topic=Count("pk", filter=Q(topic=None)),
        loose=Count("pk", filter=Q(placement=None)),
    )
    return render(request, "courses/home.html", {"topics": topics, "counts": counts})


@requires(Permission.MANAGE)
def settings(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        actions.change_course(course, CourseForm(request.POST).edit(), user_of(request))
        messages.success(request, "Saved.")
        return redirect("courses:settings", course.slug)
    form = CourseForm(initial={"title": course.title, "is_shared": course.is_shared})
    return render(request, "courses/settings.html", {"form": form})


@requires(Permission.MANAGE)
@require_POST
def delete(request: HttpRequest, course: Course) -> HttpResponse:
    if request.POST.get("slug", "").strip() != course.slug:
        raise Refused(f"Nothing was deleted. To delete this course, type {course.slug}.")
    actions.delete_course(course)
    messages.success(request, f"Deleted “{course}”.")
    return redirect("courses:list")
