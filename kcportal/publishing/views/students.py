"""What students open. It reads no session and sets no cookie."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from kcportal.bundles.lessons import lessons_of
from kcportal.common.errors import Refused
from kcportal.common.forms import valid
from kcportal.common.framing import for_platforms
from kcportal.common.rates import Rate
from kcportal.courses.for_students import without_solution
from kcportal.courses.models import Activity
from kcportal.publishing import feedback, rendering
from kcportal.publishing.attempts import TooMany, help_with
from kcportal.publishing.contents import Contents
from kcportal.publishing.forms import FeedbackForm, PlaceForm
from kcportal.publishing.models import Publication
from recommender.syntax.source import unify_line_ends

_PRIVATE = {
    "X-Robots-Tag": "noindex",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_LINES_AROUND = 2
# For each link, since a whole class may sit behind one address.
_answers = Rate(per_minute=1_200)


@login_not_required
@for_platforms
@csrf_exempt  # the link is the only credential, and no browser sends that by itself
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, secret: str) -> HttpResponse:
    publications = Publication.objects.select_related("course", "topic", "bundle")
    try:
        publication = get_object_or_404(publications, secret=secret)
        if not publication.is_open:
            return _notice("publishing/not_yet.html", 403, opens_at=publication.opens_at)
        if request.method == "POST":
            return _answer(request, publication)
        html = rendering.page_of(publication, PlaceForm(request.GET).place(), "?", False)
    except Http404:
        return _notice("publishing/gone.html", 404)
    except Refused as reason:
        return _notice("publishing/gone.html", 400, reason=reason)
    return HttpResponse(html, headers=_PRIVATE)


def _answer(request: HttpRequest, publication: Publication) -> HttpResponse:
    if not _answers.allows(publication.pk):
        reason = "Too many answers have come in. Please try again in a minute."
        return _notice("publishing/gone.html", 429, reason=reason)
    feedback.count(publication.course, **valid(FeedbackForm(request.POST)))
    return _notice("publishing/thanks.html", 200, activity=PlaceForm(request.GET).place().activity)


@login_not_required
@for_platforms
@csrf_exempt
@require_POST
def attempt(request: HttpRequest, secret: str, pk: int) -> HttpResponse:
    """A hint for a student's own program, as a page that has the program again."""
    links = Publication.objects.select_related("course").filter(secret=secret)
    publication = links.first()
    if not (publication and publication.is_open):
        return _notice("publishing/gone.html", 404)
    contents = Contents(lessons_of(publication.course))
    if not (challenge := contents.challenge_with_hints(pk, publication)):
        return _notice("publishing/gone.html", 404, reason="Hints are not offered for this.")
    code = request.POST.get("code", "")
    context: dict[str, Any] = {
        "publication": publication,
        "challenge": without_solution(challenge),
        "code": code,
    }
    try:
        hint = help_with(challenge, code, contents)
    except Refused as reason:
        status = 429 if isinstance(reason, TooMany) else 400
        return _notice("publishing/attempt.html", status, refusal=reason, **context)
    if hint.line:
        own = Activity(
            title="your program", code=unify_line_ends(code), language=challenge.language
        )
        around = range(hint.line - _LINES_AROUND, hint.line + _LINES_AROUND + 1)
        context |= {"own": own, "rails": [("A", {hint.line: 1})], "around": around}
    return _notice("publishing/attempt.html", 200, hint=hint, **context)


def _notice(template: str, status: int, **context: object) -> HttpResponse:
    return HttpResponse(render_to_string(template, context), status=status, headers=_PRIVATE)
