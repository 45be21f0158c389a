from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from kcportal.accounts.access import user_of
from kcportal.audits.actions import give_verdict, own_verdicts, skip
from kcportal.audits.forms import QueueFilter, SearchForm, VerdictForm
from kcportal.audits.models import Handout, Source
from kcportal.audits.queue import next_pair
from kcportal.audits.results import Results, in_full
from kcportal.common.errors import Conflict
from kcportal.common.forms import valid
from kcportal.common.http import page_of
from kcportal.courses.access import requires
from kcportal.courses.forms import TopicFilter, search
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.ranking import recommend
from recommender.ranking import best

_MATCHES_OFFERED = 25


@requires(Permission.AUDIT)
def queue(request: HttpRequest, course: Course) -> HttpResponse:
    chosen = QueueFilter(request.GET, course).chosen
    random = chosen("queue") == Source.RANDOM
    return _show(request, course, next_pair(course, user_of(request), random, chosen("topic")))


@requires(Permission.AUDIT)
def pair(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    judge = user_of(request)
    handout = get_object_or_404(Handout._base_manager, course=course, pk=pk, judge=judge)
    if handout.activity.is_deleted or handout.recommended.is_deleted:
        raise Conflict("One of the two has been deleted, so there is nothing to judge.")
    if request.method != "POST":
        return _show(request, course, handout)
    if "skip" in request.POST:
        skip(handout)
    else:
        opinion = valid(VerdictForm(request.POST, handout, None))
        del opinion["seen"]
        give_verdict(judge, handout.activity, handout.recommended, **opinion)
    return redirect(reverse("audits:queue", args=[course.slug], query=request.GET))


@requires(Permission.AUDIT)
def better(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """The list of better matches, for the words that the judge is typing."""
    handout = get_object_or_404(course.handouts, pk=pk, judge=user_of(request))
    words = valid(SearchForm(request.GET))["q"]
    form = VerdictForm(None, handout, None)
    form.offer(_better_matches(handout, words), choose_first=bool(words))
    return HttpResponse(str(form["better"]))


def _better_matches(handout: Handout, words: str) -> list[Entry]:
    """Candidates for a better match, the likeliest first: any that have the words, if given."""
    catalogue = catalogue_of(handout.course)
    activity = handout.activity
    if words:
        pks = search(handout.course.activities.all(), words).values_list("pk", flat=True)
        scores = 1 + catalogue.scores(catalogue.vector_of(activity))
        rows = best(scores, np.isin(catalogue.pks, list(pks)), _MATCHES_OFFERED)
        entries = [catalogue.entries[row] for row in rows]
    else:
        entries = [match.entry for match in recommend(catalogue, activity, top=_MATCHES_OFFERED)]
    return [entry for entry in entries if entry.pk not in handout.pair]


def _show(request: HttpRequest, course: Course, handout: Handout | None) -> HttpResponse:
    judge = user_of(request)
    before = course.handouts.filter(judge=judge, is_open=False)
    context: dict[str, Any] = {
        "filter": QueueFilter(request.GET, course),
        "judged": course.verdicts.filter(judge=judge).count(),
        "previous": (before.filter(pk__lt=handout.pk) if handout else before).last(),
    }
    if handout:
        catalogue = catalogue_of(course)
        left = handout.activity
        right = handout.recommended
        form = VerdictForm(None, handout, own_verdicts(judge, left, right).first())
        form.offer(_better_matches(handout, ""))
        context |= {"handout": handout, "form": form, "comparison": compare(catalogue, left, right)}
    return render(request, "audits/queue.html", context)


@requires(Permission.READ_VERDICTS)
def results(request: HttpRequest, course: Course) -> HttpResponse:
    form = TopicFilter(request.GET, course)
    found = Results(course, form.chosen("topic"))
    page = page_of(request, found.in_order_of_need())
    decisions = course.decisions.select_related("first", "second", "made_by")
    context = {
        "form": form,
        "results": found,
        "page": page,
        "pairs": in_full(list(page)),
        "decisions": page_of(request, decisions, size=30, parameter="decisions"),
    }
    return render(request, "audits/results.html", context)
