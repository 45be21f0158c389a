from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.bundles import actions, history
from kcportal.bundles.forms import BundleForm, OfferForm, OffersForm, SelectionForm
from kcportal.common.errors import Refused
from kcportal.common.forms import valid
from kcportal.common.http import back
from kcportal.courses.access import for_instructors
from kcportal.courses.models import Course


@for_instructors
@require_POST
def answer(request: HttpRequest, course: Course) -> HttpResponse:
    user = user_of(request)
    match request.POST.get("do"):
        case "accept-all":
            actions.accept(course, user, valid(OffersForm(request.POST))["offers"])
        case "reject":
            actions.reject(course, user, actions.Offer(**valid(OfferForm(request.POST))))
        case _:
            actions.accept(course, user, [actions.Offer(**valid(OfferForm(request.POST)))])
    return back(request)


@for_instructors
@require_POST
def with_selection(request: HttpRequest, course: Course) -> HttpResponse:
    user, data = user_of(request), valid(SelectionForm(request.POST, course))
    match request.POST.get("do"), data["selected"]:
        case "merge", _:
            actions.merge(course, user, data["bundles"])
        case "create", selected:
            actions.create_bundle(course, user, data["name"], selected)
        case "move", selected if selected:
            actions.move(course, user, selected, data["target"])
        case "topic", selected if selected:
            actions.relabel(course, user, selected, "topic", data["topic"])
        case "kind", selected if selected and data["kind"]:
            actions.relabel(course, user, selected, "kind", data["kind"])
        case _:
            raise Refused("Tick the activities first.")
    return back(request)


@for_instructors
@require_POST
def change_bundle(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    user, data = user_of(request), valid(BundleForm(request.POST))
    if data["swap"]:
        actions.swap(course, user, pk, data["swap"])
    elif request.POST.get("do") == "delete":
        actions.delete_bundle(course, user, pk, data["etag"])
    else:
        actions.rename(course, user, pk, data["etag"], data["name"])
    return back(request)


@for_instructors
@require_POST
def undo(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    history.undo(get_object_or_404(course.changes, pk=pk), user_of(request))
    return back(request)
