from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from kcportal.accounts.access import user_of
from kcportal.audits.actions import give_verdict, own_verdicts, skip
from kcportal.audits.forms import QueueFilter, ResultsFilter, SearchForm, VerdictForm
from kcportal.audits.models import Assignment
from kcportal.audits.queue import next_pair, previous_pair
from kcportal.audits.results import Results, in_full
from kcportal.common.errors import Conflict, Refused
from kcportal.common.forms import valid
from kcportal.common.http import page_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import Source
from kcportal.recommendations.ranking import found_by, recommend

_MATCHES_OFFERED = 25


@requires(Permission.AUDIT)
def queue(request: HttpRequest, course: Course) -> HttpResponse:
    chosen = QueueFilter(request.GET, course).chosen
    random = chosen("queue") == Source.RANDOM
    return _show(request, course, next_pair(course, user_of(request), random, chosen("topic")))


@requires(Permission.AUDIT)
def pair(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    judge = user_of(request)
    assignment = get_object_or_404(Assignment._base_manager, course=course, pk=pk, judge=judge)
    if assignment.activity.is_deleted or assignment.recommended.is_deleted:
        raise Conflict("One of the two has been deleted, so there is nothing to judge.")
    if request.method != "POST":
        return _show(request, course, assignment)
    if "skip" in request.POST:
        skip(assignment)
    else:
        opinion = _opinion_in(VerdictForm(request.POST, assignment, None), assignment)
        give_verdict(judge, assignment.activity, assignment.recommended, **opinion)
    return redirect(reverse("audits:queue", args=[course.slug], query=request.GET))


def _opinion_in(form: VerdictForm, assignment: Assignment) -> dict[str, Any]:
    """The fields of a verdict. A quick judge sends it before their search has been answered."""
    data = valid(form)
    if data["q"] and data["q"] != data["searched"]:
        found = _better_matches(assignment, data["q"])
        if not found:
            raise Refused(f"No activity has “{data['q']}”, so the verdict is not saved yet.")
        data["better"] = assignment.course.activities.get(pk=found[0].pk)
    return {name: data[name] for name in VerdictForm.Meta.fields}


@requires(Permission.AUDIT)
def better(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """The list of better matches, for the words that the judge is typing."""
    assignment = get_object_or_404(course.assignments, pk=pk, judge=user_of(request))
    words = valid(SearchForm(request.GET))["q"]
    form = VerdictForm(None, assignment, None)
    form.offer(_better_matches(assignment, words), choose_first=bool(words))
    form.initial["searched"] = words
    return render(request, "audits/better.html", {"form": form})


def _better_matches(assignment: Assignment, words: str) -> list[Entry]:
    """Candidates for a better match, the likeliest first: any that have the words, if given."""
    catalogue = catalogue_of(assignment.course)
    activity = assignment.activity
    if words:
        matches = found_by(catalogue, activity, words, "any", _MATCHES_OFFERED)
    else:
        matches = recommend(catalogue, activity, top=_MATCHES_OFFERED)
    return [match.entry for match in matches if match.entry.pk not in assignment.pair]


def _show(request: HttpRequest, course: Course, assignment: Assignment | None) -> HttpResponse:
    judge = user_of(request)
    context: dict[str, Any] = {
        "filter": QueueFilter(request.GET, course),
        "judged": course.verdicts.filter(judge=judge).count(),
        "previous": previous_pair(course, judge, assignment),
    }
    if assignment:
        catalogue = catalogue_of(course)
        left = assignment.activity
        right = assignment.recommended
        form = VerdictForm(None, assignment, own_verdicts(judge, left, right).first())
        form.offer(_better_matches(assignment, ""))
        context |= {
            "assignment": assignment,
            "form": form,
            "comparison": compare(catalogue, left, right),
        }
    return render(request, "audits/queue.html", context)


@requires(Permission.READ_VERDICTS)
def results(request: HttpRequest, course: Course) -> HttpResponse:
    form = ResultsFilter(request.GET, course)
    found = Results(course, form.chosen("topic"))
    page = page_of(request, found.in_order_of_need(form.chosen("verdict")))
    decisions = course.decisions.select_related("first", "second", "made_by")
    context = {
        "form": form,
        "results": found,
        "page": page,
        "pairs": in_full(list(page)),
        "decisions": page_of(request, decisions, size=30, parameter="decisions"),
    }
    return render(request, "audits/results.html", context)
