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
_MOST_COUNTED = 400  # loose activities of a topic. With more, Review does not count its proposals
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


def _progress(proposer: Proposer, proposal: Proposal) -> dict[str, int]:
    """Its place among its topic's proposals, after the bundles that the topic has already."""
    catalogue = proposer.catalogue
    leads = (catalogue.row_of.get(pks[0]) for pks in proposer.members.values())
    topics = [catalogue.entries[row].topic_id for row in leads if row is not None]
    accepted = topics.count(proposal.members[0].topic_id)
    waiting = [each.members[0] for each in proposer.beside(proposal, _MOST_COUNTED)]
    if proposal.members[0] not in waiting:
        return {}
    skipped = waiting.index(proposal.members[0])
    return {"number": accepted + skipped + 1, "total": accepted + len(waiting)}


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
