from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from kcportal.courses.pictures import stored

_A_YEAR = 365 * 24 * 3600
# An SVG that is opened by itself is a page, and may have scripts.
_NO_SCRIPTS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


@login_not_required
@require_safe
@cache_control(private=True, max_age=_A_YEAR, immutable=True)
def picture(request: HttpRequest, digest: str) -> HttpResponse:
    if not (found := stored(digest)):
        raise Http404
    return HttpResponse(bytes(found.data), content_type=found.media_type, headers=_NO_SCRIPTS)
