from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from kcportal.common.framing import MAY_BE_FRAMED
from kcportal.lms.models import Platform


class FramingMiddleware(MiddlewareMixin):
    """Names the registered platforms in the policy of a page that is `for_platforms`."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if MAY_BE_FRAMED in request.META:
            platforms = Platform.objects.all()
            if response.status_code != 403:  # one that is switched off may still show why
                platforms = platforms.filter(registration__is_active=True)
            if origins := sorted({origin for platform in platforms for origin in platform.origins}):
                # As django-csp's and Django's own decorators would set them.
                vars(response).update(
                    _csp_replace={"frame-ancestors": origins}, xframe_options_exempt=True
                )
        return response
