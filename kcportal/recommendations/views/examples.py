from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Conflict, Refused
from kcportal.common.forms import valid
from kcportal.common.http import back
from kcportal.courses.access import requires
from kcportal.courses.markings import Markings, marked_lines
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.history.notices import announce
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import kc_rail
from kcportal.recommendations.examples import Lines, create_kc, delete_kc, say_where
from kcportal.recommendations.forms import MarkingForm, OccurrencesForm
from kcportal.recommendations.inventory import trial_of
from recommender.kcs.vocabulary import vocabulary


@requires(Permission.CURATE)
def mark(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    activity = get_object_or_404(course.activities, pk=pk)
    catalogue = catalogue_of(course)
    lines = marked_lines(Markings(activity.code, [], {}))
    keys = {
        *vocabulary(),
        *catalogue.kcs.own,
        *catalogue.syllabus.keys,
    } - catalogue.kcs.merges.keys()
    choices = sorted((catalogue.kcs.name(key), key) for key in keys)
    context = {"activity": activity, "lines": lines, "choices": choices}
    if request.method != "POST":
        return render(request, "recommendations/mark.html", context)
    data = valid(MarkingForm(request.POST))
    if data["revision"] != activity.revision:
        raise Conflict("The program has just been changed. Check the lines, and try again.")
    ticked = {activity: [line.number for line in lines if line.number in data["lines"]]}
    if "try" in request.POST:
        trial = trial_of(catalogue, activity, ticked[activity])
        return render(
            request, "recommendations/mark.html", context | {"trial": trial, "sent": data}
        )
    if bool(data["name"]) == bool(key := data["key"]) or not ticked[activity]:
        raise Refused("Tick some lines, and either name a new KC or choose one.")
    if key:
        change = say_where(course, user_of(request), key, ticked)
    else:
        key, change = create_kc(course, user_of(request), data["name"], ticked)
    announce(request, change)
    return redirect("recommendations:kc", course.slug, key)


@requires(Permission.CURATE)
@require_POST
def judge(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    data = valid(OccurrencesForm(request.POST))
    user = user_of(request)
    if data["reject"]:
        rejected = course.activities.filter(pk__in=data["reject"])
        announce(request, say_where(course, user, key, dict.fromkeys(rejected, ()), data["seen"]))
    elif data["confirm"]:
        announce(request, say_where(course, user, key, _rails(course, key, data["confirm"])))
    elif data["name"] and data["ticked"]:
        lines = _rails(course, key, data["ticked"])
        new, change = create_kc(course, user, data["name"], lines, split_from=key)
        announce(request, change)
        return redirect("recommendations:kc", course.slug, new)
    else:
        raise Refused("To split it, tick some activities and name their new KC.")
    return back(request)


@requires(Permission.CURATE)
@require_POST
def take_off(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    activity = get_object_or_404(course.activities, pk=pk)
    announce(
        request, say_where(course, user_of(request), request.POST.get("key", ""), {activity: ()})
    )
    return back(request)


@requires(Permission.CURATE)
@require_POST
def delete(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    get_object_or_404(course.kc_edits, key=key)
    announce(request, delete_kc(course, user_of(request), key, request.POST.get("seen", "")))
    return redirect("recommendations:kcs", course.slug)


def _rails(course: Course, key: str, pks: list[int]) -> Lines:
    catalogue = catalogue_of(course)
    activities = course.activities.filter(pk__in=pks[:100])
    lines = {each: list(kc_rail(catalogue, each, key)) for each in activities}
    if not (lines and all(lines.values())):
        raise Conflict("That activity no longer shows this KC.")
    return lines
