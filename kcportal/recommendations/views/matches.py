from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.accounts.models import User
from kcportal.common.forms import valid
from kcportal.common.http import back
from kcportal.courses.access import may, other_courses, requires
from kcportal.courses.models import Activity, Course, Kind
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import compare, compare_all
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.elsewhere import match_everywhere
from kcportal.recommendations.forms import MatchFilter, PasteForm, RulingForm, VersionForm
from kcportal.recommendations.models import Verdict
from kcportal.recommendations.preparation import preparation
from kcportal.recommendations.ranking import match_snippet, recommend
from kcportal.recommendations.standings import TURNED_DOWN, judged_pairs, rows_with, standings_of
from kcportal.recommendations.versions import NoModel
from recommender.kcs.tagging import telling_first


@requires(Permission.READ_ACTIVITIES)
def activity(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    activities = course.activities.select_related("topic", "placement__bundle")
    shown = get_object_or_404(activities, pk=pk)
    form = MatchFilter(request.GET)
    context: dict[str, Any] = {"activity": shown, "form": form, "comparisons": []}
    try:
        catalogue = catalogue_of(course)
    except NoModel as reason:
        context["no_model"] = reason
    else:
        standings = standings_of(catalogue, shown)
        matches = recommend(catalogue, shown, form.chosen(), top=5, standings=standings)
        if shown.kind == Kind.CHALLENGE and catalogue.syllabus.has_examples:
            context["preparation"] = preparation(catalogue, shown, standings)
        context["comparisons"] = compare_all(catalogue, shown, matches)
        context["is_mixed"] = catalogue.is_mixed
        keys = sorted(catalogue.tagged(shown).tags, key=telling_first)
        keys.sort(key=lambda key: not catalogue.kcs.is_named(key))
        context["kcs"] = [(key, catalogue.kcs.name(key)) for key in keys]
        for standing in TURNED_DOWN:
            context[standing.value] = [
                catalogue.entries[row] for row in rows_with(standings, standing)
            ]
    return render(request, "recommendations/activity.html", context)


@requires(Permission.READ_ACTIVITIES)
def comparison(request: HttpRequest, course: Course, pk: int, other: int) -> HttpResponse:
    activities = course.activities.select_related("topic")
    left = get_object_or_404(activities, pk=pk)
    right = get_object_or_404(activities, pk=other)
    catalogue = _catalogue_asked_for(request, course)
    standing = judged_pairs(course, [pk]).get(frozenset((pk, other)))
    context = {
        "comparison": replace(compare(catalogue, left, right), standing=standing),
        "version": catalogue.version,
        "verdicts": _verdicts_for(user_of(request), left, right),
    }
    return render(request, "recommendations/compare.html", context)


def _verdicts_for(user: User, one: Activity, other: Activity) -> QuerySet[Verdict]:
    """What was said of a pair. A TA reads only their own, so that two judges stay independent."""
    verdicts = Verdict.objects.fresh().about([one.pk]).about([other.pk])
    if not may(user, Permission.READ_VERDICTS, one.course):
        verdicts = verdicts.filter(judge=user)
    is_of_the_pair = Q(activity=one) | Q(activity=other)
    return verdicts.filter(is_of_the_pair).select_related("judge", "recommended", "better")


def _catalogue_asked_for(request: HttpRequest, course: Course) -> Catalogue:
    """The catalogue of the active version, unless the address names another by its number."""
    if not (number := valid(VersionForm(request.GET))["version"]):
        return catalogue_of(course)
    return Catalogue(get_object_or_404(course.versions, number=number), is_empty=True)


@requires(Permission.CURATE)
@require_POST
def rule(request: HttpRequest, course: Course, pk: int, other: int) -> HttpResponse:
    left, right = (get_object_or_404(course.activities, pk=each) for each in (pk, other))
    decide(left, right, user=user_of(request), **valid(RulingForm(request.POST)))
    return back(request)


@requires(Permission.READ_ACTIVITIES)
def paste(request: HttpRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    form = PasteForm(request.POST or None)
    context: dict[str, Any] = {"form": form, "is_mixed": catalogue.is_mixed}
    context["has_others"] = other_courses(user_of(request), course).exists()
    if form.is_valid():
        snippet = form.snippet
        any_language = form.cleaned_data["any_language"]
        if form.cleaned_data["everywhere"]:
            found = match_everywhere(user_of(request), course, snippet, any_language, top=5)
        else:
            matches = match_snippet(catalogue, snippet, any_language, top=5)
            found = compare_all(catalogue, snippet, matches)
        context["comparisons"] = found
    return render(request, "recommendations/paste.html", context)
