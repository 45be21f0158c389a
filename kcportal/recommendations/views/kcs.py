from copy import copy
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.edits import Edit
from kcportal.common.forms import valid
from kcportal.common.http import page_of
from kcportal.common.notices import offer_undo
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.history.notices import announce
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.examples import state_of
from kcportal.recommendations.forms import KcForm, KcNameForm
from kcportal.recommendations.inventory import (
    CourseKc,
    as_a_tree,
    inventory,
    occurrences,
    set_aside,
    showcases,
)
from kcportal.recommendations.kcs import KcBook, edit_kc
from recommender.kcs.vocabulary import OWN

_KCS_ON_A_PAGE = 40
_QUEUED = 3


@requires(Permission.READ_ACTIVITIES)
def index(request: HttpRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    kcs = catalogue.derived(inventory)
    query = request.GET.get("q", "")[:200]
    named = [kc for kc in kcs if catalogue.kcs.is_named(kc.key)]
    found = [kc for kc in named if kc.answers_to(query)]
    page = page_of(request, as_a_tree(found), size=_KCS_ON_A_PAGE)
    unnamed = [kc for kc in kcs if not catalogue.kcs.is_named(kc.key)]
    queue = sorted(unnamed, key=lambda kc: -kc.count)[:_QUEUED]
    context = {
        "page": page,
        "rows": list(zip(page, showcases(catalogue, [kc for kc, _ in page]), strict=True)),
        "queue": list(zip(queue, showcases(catalogue, queue), strict=True)),
        "unnamed": len(unnamed),
        "set_aside": set_aside(catalogue, kcs),
    }
    return render(request, "recommendations/kcs.html", context)


@requires(Permission.READ_ACTIVITIES)
def detail(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    catalogue = catalogue_of(course)
    if key.startswith(OWN) and key not in catalogue.kcs:  # as after undoing the step that made it
        return redirect("recommendations:kcs", course.slug)
    context: dict[str, Any] = {
        "key": key,
        "name": catalogue.kcs.name(key),
        "description": catalogue.kcs.description(key),
        "rules": CourseKc(catalogue, key).rules,
        "seen": state_of(course, key),
        "form": _form(None, catalogue, key),
    }
    if (kc := CourseKc(catalogue, key)).count:
        page = page_of(request, kc.rows, size=12)
        confirmed = [pk for pk, said in catalogue.tagger.said.items() if key in said]
        snippets = occurrences(catalogue, key, (catalogue.entries[row] for row in page))
        context |= {"kc": kc, "page": page, "snippets": snippets, "confirmed": confirmed}
    context["is_own"] = key in catalogue.kcs.own
    return render(request, "recommendations/kc.html", context)


@requires(Permission.CURATE)
@require_POST
def change_kc(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    edit = _form(request.POST, catalogue_of(course), key).edit()
    change = edit_kc(course, user_of(request), key, edit)
    if change.pk:
        offer_undo(request, "Saved. It applies at once, and survives retraining.", change.undo_url)
    return redirect("recommendations:kc", course.slug, key)


@requires(Permission.CURATE)
@require_POST
def name(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    """Name a discovered KC, or dismiss it."""
    if key not in KcBook(course):
        raise Http404
    changes = {"ignored": True} if "dismiss" in request.POST else valid(KcNameForm(request.POST))
    if (change := edit_kc(course, user_of(request), key, Edit(changes))).pk:
        announce(request, change)
    return redirect("recommendations:kcs", course.slug)


def _form(data: object, catalogue: Catalogue, key: str) -> KcForm:
    if key not in catalogue.kcs:
        raise Http404
    book = catalogue.kcs
    shown = {kc.key for kc in catalogue.derived(inventory)} | {book.head(key)}
    others = {other: book.name(other) for other in shown - {key}}
    return KcForm(data, copy(book.edit(key)), others)
