from contextlib import suppress

from django.core.paginator import Page
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django_htmx.http import replace_url

from kcportal.accounts.access import user_of
from kcportal.bundles.board import Item, Members, items_of, sections_of
from kcportal.bundles.dendrogram import dendrogram
from kcportal.bundles.forms import BoardFilter, LookForm
from kcportal.bundles.models import members_by_bundle
from kcportal.bundles.proposals import Proposal, Proposer
from kcportal.common.forms import valid
from kcportal.common.http import page_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.history.undoing import activities_in, latest_steps
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import Comparison, compare_each
from kcportal.recommendations.versions import NoModel

_ITEMS_PER_PAGE = 100
_MOST_COUNTED = 400  # loose activities, which have to be clustered to count their proposals
_MOST_TARGETS = 200  # with more bundles than this, "Move" offers those of the page


@requires(Permission.READ_CURATION)
def board(request: HttpRequest, course: Course) -> HttpResponse:
    form = BoardFilter(request.GET, course)
    proposer = None
    context = {"form": form} | latest_steps(course, user_of(request))
    with suppress(NoModel):
        proposer = Proposer(catalogue_of(course), form.chosen("cut"))
        context["cut"] = proposer.cut
        context["why_none"] = proposer.why_none()
        context["has_strong"] = any(proposer.strong())
    members = proposer.members if proposer else members_by_bundle(course)
    page = _page(request, form, members)
    sections = sections_of(course, page, members, proposer)
    on_the_page = [card.bundle for section in sections for card in section.cards]
    targets = course.bundles.all() if len(members) <= _MOST_TARGETS else on_the_page
    context |= {"page": page, "sections": sections, "targets": targets}
    return render(request, "bundles/board.html", context)


@requires(Permission.READ_CURATION)
def why(request: HttpRequest, course: Course) -> HttpResponse:
    """The dendrogram for the board's page at the same query."""
    form = BoardFilter(request.GET, course)
    proposer = Proposer(catalogue_of(course), form.chosen("cut"))
    loose = [item.pk for item in _page(request, form, proposer.members) if not item.is_bundle]
    return render(request, "bundles/dendrogram.html", {"dendrogram": dendrogram(proposer, loose)})


@requires(Permission.CURATE)
def review(request: HttpRequest, course: Course) -> HttpResponse:
    """One proposal at a time, in teaching order."""
    form = BoardFilter(request.GET, course)
    proposer = Proposer(catalogue_of(course), form.chosen("cut"))
    context = latest_steps(course, user_of(request))
    after = form.chosen("after")
    proposal = proposer.holding(after) if after and form.chosen("again") else None
    if proposal := proposal or next(proposer.in_teaching_order(after), None):
        pks = [entry.pk for entry in proposal.everyone]
        context |= {"proposal": proposal, "comparisons": _comparisons(course, pks)}
        context |= _progress(proposer, proposal)
    else:
        context["why_none"] = proposer.why_none()
    if context["undoable"] and (touched := activities_in(context["undoable"].after)):
        query = {"after": min(touched), "again": 1, "cut": form.chosen("cut") or ""}
        context["after_undo"] = f"{request.path}?{urlencode(query)}"
    return replace_url(render(request, "bundles/review.html", context), request.get_full_path())


def _progress(proposer: Proposer, proposal: Proposal) -> dict[str, object]:
    """Return a proposal's place in the review, counting the existing bundles first.

    A large course is counted by topic, and a large topic is not counted.
    """
    catalogue = proposer.catalogue
    loose = [catalogue.entries[row] for row in proposer.loose_rows(proposer.cut)]
    rows = (catalogue.row_of.get(pks[0]) for pks in proposer.members.values())
    leads = [catalogue.entries[row] for row in rows if row is not None]
    first = proposal.members[0]
    within = None
    if len(loose) > _MOST_COUNTED:
        within = catalogue.topics.get(first.topic_id or 0, "no topic")
        loose = [entry for entry in loose if entry.topic_id == first.topic_id]
        leads = [entry for entry in leads if entry.topic_id == first.topic_id]
    if len(loose) > _MOST_COUNTED or first not in loose:
        return {}
    waiting = [each.members[0] for each in proposer.led_by(entry.pk for entry in loose)]
    number = len(leads) + waiting.index(first) + 1
    return {"number": number, "total": len(leads) + len(waiting), "within": within}


@requires(Permission.READ_CURATION)
def look(request: HttpRequest, course: Course) -> HttpResponse:
    pks = valid(LookForm(request.GET))["activities"][:12]
    return render(request, "bundles/look.html", {"comparisons": _comparisons(course, pks)})


def _page(request: HttpRequest, form: BoardFilter, members: Members) -> Page[Item]:
    return page_of(request, items_of(form.course, members, form.chosen("topic")), _ITEMS_PER_PAGE)


def _comparisons(course: Course, pks: list[int]) -> list[Comparison]:
    """The first activity beside each of the others."""
    found = course.activities.select_related("topic").in_bulk(pks)
    if found.keys() != set(pks):
        raise Http404
    catalogue = catalogue_of(course)
    lead, *others = (found[pk] for pk in pks)
    return compare_each(catalogue, lead, others)
