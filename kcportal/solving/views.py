from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.http import page_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import enqueue_once, jobs_of
from kcportal.llm.consent import is_switched_on
from kcportal.llm.jobs import draft_solutions
from kcportal.solving.jobs import find_solutions
from kcportal.solving.queue import unsolved_in


@requires(Permission.EDIT_ACTIVITIES)
def queue(request: HttpRequest, course: Course) -> HttpResponse:
    page = page_of(request, unsolved_in(course), size=1)
    context = {
        "page": page,
        "activity": course.activities.filter(pk__in=list(page)).first(),
        "can_draft": is_switched_on(course),
        "finding": jobs_of(find_solutions, course).first(),
        "drafting": jobs_of(draft_solutions, course).first(),
    }
    return render(request, "solving/queue.html", context)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def find(request: HttpRequest, course: Course) -> HttpResponse:
    enqueue_once(find_solutions, course, user_of(request))
    return redirect("solving:queue", course.slug)
