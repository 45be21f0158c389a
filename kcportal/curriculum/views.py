from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.http import download, page_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.curriculum.atlas import Atlas, atlas_of
from kcportal.curriculum.drawing import draw
from kcportal.curriculum.forms import MapOptions
from kcportal.curriculum.jobs import FEWEST_ACTIVITIES, TOO_SMALL, draw_map, redraw_if_outdated
from kcportal.curriculum.models import latest_map, shown_map
from kcportal.curriculum.profiles import on_the_map
from kcportal.curriculum.table import kcs_by_topic
from kcportal.jobs.actions import enqueue_once, jobs_of
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.versions import NoModel

_LISTED_IN_A_CELL = 20


@requires(Permission.READ_CURATION)
def map_page(request: HttpRequest, course: Course) -> HttpResponse:
    if (size := on_the_map(course).count()) >= FEWEST_ACTIVITIES:
        redraw_if_outdated(course)
    context: dict[str, Any] = {"job": jobs_of(draw_map, course).first()}
    if not request.headers.get("HX-Target"):  # a click on the map leaves the table alone
        with suppress(NoModel):
            context["kcs"] = kcs_by_topic(catalogue_of(course))
    if size < FEWEST_ACTIVITIES:
        context["too_small"] = TOO_SMALL
    elif version := shown_map(course):
        context |= _drawn(request, atlas_of(version, course))
    else:
        context["is_outdated"] = latest_map(course) is not None
    return render(request, "curriculum/map.html", context)


def _drawn(request: HttpRequest, atlas: Atlas) -> dict[str, Any]:
    form = MapOptions(request.GET, atlas, user_of(request))
    chosen = form.chosen()
    guests = atlas_of(atlas.version, chosen["other"]) if chosen["other"] else None
    drawing = draw(atlas, chosen["colour"], chosen["concept"], chosen["path"], guests)
    context = chosen | {"atlas": atlas, "guests": guests, "form": form, "drawing": drawing}
    if guests:
        context["sides"] = [
            (one.survey.course, one.survey.only_here(other.survey))
            for one, other in ((atlas, guests), (guests, atlas))
        ]
    if (cell := chosen["cell"]) is not None:
        held = [
            (each.survey.course, entry)
            for each in filter(None, (atlas, guests))
            for entry in each.entries_in(cell)
        ]
        context["open_cell"] = drawing.cells[cell]
        context["page"] = page_of(request, held, _LISTED_IN_A_CELL)
    return context


@requires(Permission.READ_CURATION)
def picture(request: HttpRequest, course: Course) -> StreamingHttpResponse:
    if not (version := shown_map(course)):
        raise Http404
    context = _drawn(request, atlas_of(version, course))
    context["height"] = max(context["drawing"].height, 20 * len(context["drawing"].key) + 100)
    return download(f"{course.slug}-map.svg", [render_to_string("curriculum/picture.svg", context)])


@requires(Permission.TRAIN)
@require_POST
def redraw(request: HttpRequest, course: Course) -> HttpResponse:
    enqueue_once(draw_map, course, user_of(request))
    return redirect("curriculum:map", course.slug)
