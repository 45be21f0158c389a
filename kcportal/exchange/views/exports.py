from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from kcportal.common.http import download, page_of
from kcportal.courses.access import requires
from kcportal.courses.actions import slug_for
from kcportal.courses.models import Course, Kind
from kcportal.courses.permissions import Permission
from kcportal.exchange.exports import EXPORTS
from kcportal.exchange.exports.handout import handout


@requires(Permission.EXPORT)
def downloads(request: HttpRequest, course: Course) -> HttpResponse:
    context = {
        "exports": EXPORTS,
        "page": page_of(request, course.bundles.in_teaching_order(), size=100),
        "in_doubt": course.activities.filter(blanks_in_doubt=True, kind=Kind.CHALLENGE).count(),
    }
    return render(request, "exchange/downloads.html", context)


@requires(Permission.EXPORT)
def export(request: HttpRequest, course: Course, name: str) -> StreamingHttpResponse:
    if name not in EXPORTS:
        raise Http404
    return download(course.slug + EXPORTS[name].ending, EXPORTS[name].write(course))


@requires(Permission.EXPORT)
def bundle_page(request: HttpRequest, course: Course, pk: int) -> StreamingHttpResponse:
    bundle = get_object_or_404(course.bundles, pk=pk)
    solutions = "solutions" in request.GET
    ending = "-solutions.html" if solutions else ".html"
    name = slug_for(bundle.name) + ending
    return download(name, [handout(bundle, solutions=solutions)])
