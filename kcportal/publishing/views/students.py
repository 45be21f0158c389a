"""What students open. It reads no session and sets no cookie."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from kcportal.common.errors import Refused
from kcportal.common.forms import valid
from kcportal.common.framing import for_platforms
from kcportal.common.rates import Rate
from kcportal.publishing import feedback, rendering
from kcportal.publishing.forms import FeedbackForm, PlaceForm
from kcportal.publishing.models import Publication

_PRIVATE = {
    "X-Robots-Tag": "noindex",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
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


def _notice(template: str, status: int, **context: object) -> HttpResponse:
    return HttpResponse(render_to_string(template, context), status=status, headers=_PRIVATE)
