from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kcportal.accounts.access import user_of
from kcportal.bundles.models import bundle_by_bundle
from kcportal.common.http import page_of
from kcportal.courses.access import other_courses, requires
from kcportal.courses.forms import ActivityFilter, search
from kcportal.courses.models import Activity, Course
from kcportal.courses.permissions import Permission

_FOUND_ELSEWHERE = 50


@requires(Permission.READ_ACTIVITIES)
def activity_list(request: HttpRequest, course: Course) -> HttpResponse:
    form = ActivityFilter(request.GET, course)
    for name in ("is_unsolved", "blanks_in_doubt"):
        if not course.activities.filter(**{name: True}).exists():
            del form.fields[name]
    listed = bundle_by_bundle(form.activities())
    page = page_of(request, listed.select_related("topic", "placement__bundle"))
    context = {"form": form, "page": page}
    others = other_courses(user_of(request), course)
    context["has_others"] = others.exists()
    if "everywhere" in request.GET and (words := form.chosen("q")):
        found = search(Activity.objects.filter(course__in=others), words)
        twins = course.activities.filter(fingerprint=OuterRef("fingerprint"))
        found = found.annotate(is_here=Exists(twins), is_titled=Q(title__icontains=words))
        found = found.order_by("-is_titled", "pk")
        context["elsewhere"] = found.select_related("course", "topic")[:_FOUND_ELSEWHERE]
    return render(request, "bundles/activities.html", context)
