from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.bundles import actions
from kcportal.bundles.forms import BundleForm, OfferForm, OffersForm, SelectionForm
from kcportal.bundles.proposals import Proposer, accept_strong
from kcportal.common.edits import RenameForm
from kcportal.common.errors import Refused
from kcportal.common.forms import SwapForm, valid
from kcportal.common.http import back
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.history.deletion import delete_activities
from kcportal.recommendations.catalogue import catalogue_of


@requires(Permission.CURATE)
@require_POST
def answer(request: HttpRequest, course: Course) -> HttpResponse:
    user = user_of(request)
    match request.POST.get("do"):
        case "accept-all":
            data = valid(OffersForm(request.POST))
            accept_strong(Proposer(catalogue_of(course), data["cut"]), user, data["offers"])
        case "reject":
            actions.reject(course, user, OfferForm(request.POST).offer())
        case _:
            actions.accept(course, user, [OfferForm(request.POST).offer()])
    return back(request)


@requires(Permission.CURATE)
@require_POST
def with_selection(request: HttpRequest, course: Course) -> HttpResponse:
    user = user_of(request)
    data = valid(SelectionForm(request.POST, course))
    selected = data["selected"]
    origins = {pk: seen.bundle for pk, seen in selected.items()}
    match request.POST.get("do"):
        case "merge":
            actions.merge(course, user, data["bundles"])
        case _ if not selected:
            raise Refused("Tick the activities first.")
        case "move":
            actions.move(course, user, origins, data["target"], data["before"])
        case "topic":
            topics = {pk: seen.topic for pk, seen in selected.items()}
            actions.relabel(course, user, topics, "topic", data["topic"])
        case "kind" if data["kind"]:
            kinds = {pk: seen.kind for pk, seen in selected.items()}
            actions.relabel(course, user, kinds, "kind", data["kind"])
        case "delete":
            delete_activities(course, user, selected)
        case "create":
            actions.create_bundle(course, user, data["name"], origins)
        case _:
            raise Refused("Choose what to do with them.")
    return back(request)


@requires(Permission.CURATE)
@require_POST
def reorder(request: HttpRequest, course: Course) -> HttpResponse:
    actions.swap(course, user_of(request), *valid(SwapForm(request.POST))["swap"])
    return back(request)


@requires(Permission.CURATE)
@require_POST
def change_bundle(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    user = user_of(request)
    if request.POST.get("do") == "delete":
        actions.delete_bundle(course, user, pk, valid(BundleForm(request.POST))["etag"])
    else:
        actions.rename(course, user, pk, RenameForm(request.POST).edit())
    return back(request)
