from collections import defaultdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.bundles.lessons import Lessons
from kcportal.common.forms import valid
from kcportal.common.http import back, page_of
from kcportal.common.notices import show_secret
from kcportal.common.text import counted
from kcportal.courses.access import requires
from kcportal.courses.models import Course, Kind
from kcportal.courses.permissions import Permission
from kcportal.history.notices import announce
from kcportal.publishing import actions, rendering, withheld
from kcportal.publishing.contents import Contents, members_of
from kcportal.publishing.forms import (
    ConfirmationForm,
    PlaceForm,
    ReleaseForm,
    SubjectForm,
    TermsForm,
)
from kcportal.publishing.models import Publication, publication_of
from kcportal.publishing.shortfalls import shortfalls_of


@requires(Permission.PUBLISH)
def preview(request: HttpRequest, course: Course) -> HttpResponse:
    """Exactly what students would get, whether or not it is published."""
    data = valid(SubjectForm(request.GET, course))
    publication = publication_of(course, data["of_topic"], data["of_bundle"])
    subject = urlencode({name: each.pk for name, each in data.items() if each})
    place = PlaceForm(request.GET).place()
    return HttpResponse(rendering.page_of(publication, place, f"?{subject}&", True))


@requires(Permission.PUBLISH)
def publications(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        data = valid(SubjectForm(request.POST, course))
        terms = valid(TermsForm(request.POST)) if "terms" in request.POST else {}
        published = actions.publish(course, data["of_topic"], data["of_bundle"], **terms)
        messages.success(request, f"Published “{published}”.")
        return back(request)
    links = defaultdict(list)
    for each in course.publications.all():
        links[each.topic_id, each.bundle_id].append(each)
    page = page_of(request, course.bundles.all(), size=30)
    context = {
        "topic_rows": [(topic, links[topic.pk, None]) for topic in course.topics.all()],
        "whole": links[None, None],
        "page": page,
        "bundle_rows": [(bundle, links[None, bundle.pk]) for bundle in page],
        "reasons": withheld.reasons_among(withheld.held(course)),
        "in_doubt": course.activities.filter(blanks_in_doubt=True, kind=Kind.CHALLENGE).count(),
    }
    return render(request, "publishing/publications.html", context)


@requires(Permission.PUBLISH)
@require_POST
def change(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    publication = get_object_or_404(course.publications, pk=pk)
    if "replace" in request.POST:
        actions.replace_link(publication)
        messages.success(request, f"“{publication}” has a new link, and the old one is dead.")
    elif "terms" in request.POST:
        actions.set_terms(publication, **valid(TermsForm(request.POST)))
        messages.success(request, f"Saved when “{publication}” opens, and which help it gives.")
    else:
        actions.withdraw(publication)
        if still_open := _still_open(publication):
            messages.warning(
                request,
                f"Withdrew the link to “{publication}”. Other links still open "
                f"{counted(still_open, 'activity')} of it.",
            )
        else:
            messages.success(request, f"Withdrew “{publication}”.")
    return back(request)


@requires(Permission.PUBLISH)
@require_POST
def hint_token(request: HttpRequest, course: Course) -> HttpResponse:
    if "revoke" in request.POST:
        actions.revoke_hint_token(course)
        messages.success(request, "Revoked the token for autograders.")
    else:
        show_secret(request, "The token for autograders", actions.make_hint_token(course))
    return back(request)


@requires(Permission.PUBLISH)
def shortfalls(request: HttpRequest, course: Course) -> HttpResponse:
    """What students would miss. It reads all that is published, so pages load it afterwards."""
    data = valid(SubjectForm(request.GET, course))
    publication = publication_of(course, data["of_topic"], data["of_bundle"])
    context = {
        "publication": publication,
        "shortfalls": shortfalls_of(publication),
        # Those that have a date of their own, which one click must not bring forward.
        "waiting": set(course.publications.values_list("topic", flat=True)),
    }
    return render(request, "publishing/shortfalls.html", context)


@requires(Permission.PUBLISH)
def held(request: HttpRequest, course: Course) -> HttpResponse:
    """The activities that imports have held for one reason, with their code."""
    data = valid(ReleaseForm(request.POST or request.GET))
    activities = withheld.held(course)
    if data["topic"]:
        activities = activities.filter(topic=data["topic"])
    if request.method == "POST":
        chosen = {"pk": data["activity"]} if data["activity"] else {"hold": data["reason"]}
        change = withheld.release(
            course, user_of(request), activities.filter(**chosen), data["seen"]
        )
        announce(request, change)
        return back(request)
    reasons = withheld.reasons_among(activities)
    reason = min(reasons, key=lambda each: each.hold != data["reason"], default=None)
    of_the_reason = activities.filter(hold=reason and reason.hold).select_related("topic")
    context = {
        "reasons": reasons,
        "reason": reason,
        "only": course.topics.filter(pk=data["topic"]).first(),
        "page": page_of(request, of_the_reason, size=20),
    }
    return render(request, "publishing/held.html", context)


@requires(Permission.PUBLISH)
def leaks(request: HttpRequest, course: Course) -> HttpResponse:
    """What would spoil a challenge. It reads the whole course, so Publish loads it afterwards."""
    if request.method == "POST":
        digests = valid(ConfirmationForm(request.POST))["leaks"]
        announce(request, withheld.confirm(course, user_of(request), digests))
        return back(request)
    page = page_of(request, withheld.unconfirmed_leaks(course))
    context = {"page": page, "leaks": withheld.with_titles(course, list(page))}
    return render(request, "publishing/leaks.html", context)


def _still_open(withdrawn: Publication) -> int:
    contents = Contents(Lessons(withdrawn.course))
    return len(members_of(contents.of(withdrawn)) & contents.published())
