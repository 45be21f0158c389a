from copy import copy
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.http import page_of
from kcportal.common.notices import offer_undo
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.forms import SkillForm
from kcportal.recommendations.inventory import (
    CourseKc,
    inventory,
    occurrences,
    set_aside,
    showcases,
)
from kcportal.recommendations.skills import edit_skill


@requires(Permission.READ_ACTIVITIES)
def skills(request: HttpRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    kcs = inventory(catalogue)
    cards = list(zip(kcs, showcases(catalogue, kcs), strict=True))
    context = {"cards": cards, "set_aside": set_aside(catalogue, kcs)}
    return render(request, "recommendations/skills.html", context)


@requires(Permission.READ_ACTIVITIES)
def skill(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    catalogue = catalogue_of(course)
    context: dict[str, Any] = {
        "key": key,
        "name": catalogue.skills.name(key),
        "form": _form(None, catalogue, key),
    }
    if (kc := CourseKc(catalogue, key)).count:
        page = page_of(request, kc.rows, size=12)
        confirmed = [pk for pk, said in catalogue.labeller.said.items() if key in said]
        snippets = occurrences(catalogue, key, (catalogue.entries[row] for row in page))
        context |= {"kc": kc, "page": page, "snippets": snippets, "confirmed": confirmed}
    context["is_own"] = key in catalogue.skills.own
    return render(request, "recommendations/skill.html", context)


@requires(Permission.CURATE)
@require_POST
def change_skill(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    edit = _form(request.POST, catalogue_of(course), key).edit()
    change = edit_skill(course, user_of(request), key, edit)
    if change.pk:
        offer_undo(request, "Saved. It applies at once, and survives retraining.", change.undo_url)
    return redirect("recommendations:skill", course.slug, key)


def _form(data: object, catalogue: Catalogue, key: str) -> SkillForm:
    if key not in catalogue.skills.keys:
        raise Http404
    book = catalogue.skills
    shown = {kc.key for kc in catalogue.derived(inventory)} | {book.head(key)}
    others = {other: book.name(other) for other in shown - {key}}
    return SkillForm(data, copy(book.edit(key)), others)
