from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.evaluation.gains import gains_of
from kcportal.evaluation.jobs import evaluate_course, evaluation_basis
from kcportal.evaluation.models import Evaluation
from kcportal.jobs.actions import enqueue_once, jobs_of
from kcportal.jobs.derived import catch_up


@requires(Permission.READ_CURATION)
def report(request: HttpRequest, course: Course) -> HttpResponse:
    job = jobs_of(evaluate_course, course).first()  # before its result, which it may save meanwhile
    evaluation = Evaluation.objects.filter(course=course).first()
    is_behind = evaluation and evaluation.basis != (basis := evaluation_basis(course))
    if evaluation and is_behind:
        baselines = bool(evaluation.report.get("baselines"))
        job = catch_up(evaluate_course, course, basis, baselines=baselines)
    misses = evaluation.report["misses"] if evaluation else []
    found = course.activities.in_bulk([pk for miss in misses for pk in miss["activities"]])
    context = {
        "evaluation": evaluation,
        "job": job,
        "gains": gains_of(course),
        "is_behind": is_behind,
        "misses": [
            (miss["rank"], *(found[pk] for pk in miss["activities"]))
            for miss in misses
            if found.keys() >= set(miss["activities"])
        ],
    }
    return render(request, "evaluation/report.html", context)


@requires(Permission.TRAIN)
@require_POST
def measure(request: HttpRequest, course: Course) -> HttpResponse:
    enqueue_once(evaluate_course, course, user_of(request), baselines="baselines" in request.POST)
    return redirect("evaluation:report", course.slug)
