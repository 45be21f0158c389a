from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.http import download, page_of
from kcportal.common.once import repeatable
from kcportal.courses.access import requires
from kcportal.courses.forms import SnippetForm
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.curriculum.advice import Advice, only_in
from kcportal.curriculum.atlas import Atlas
from kcportal.curriculum.drawing import draw
from kcportal.curriculum.forms import MapOptions
from kcportal.curriculum.jobs import FEWEST_ACTIVITIES, TOO_SMALL, draw_map, redraw_if_outdated
from kcportal.curriculum.models import shown_map
from kcportal.curriculum.profiles import on_the_map, profile_of, profiles_of
from kcportal.jobs.actions import enqueue_once, jobs_of


@repeatable
@requires(Permission.READ_CURATION)
def map_page(request: HttpRequest, course: Course) -> HttpResponse:
    if (size := on_the_map(course).count()) >= FEWEST_ACTIVITIES:
        redraw_if_outdated(course)
    context: dict[str, Any] = {"job": jobs_of(draw_map, course).first()}
    if size < FEWEST_ACTIVITIES:
        context["too_small"] = TOO_SMALL
    elif version := shown_map(course):
        atlas, paste = Atlas(version), SnippetForm(request.POST or None)
        paste.fields["code"].widget.attrs["rows"] = 5
        context |= _drawn(request, atlas) | {"advice": Advice(atlas), "paste": paste}
        context["unplaced"] = size - len(atlas.profiles)
        if paste.is_valid():
            (context["cell"],) = atlas.place([profile_of(paste.snippet).concepts])
        if (cell := context["cell"]) is not None:
            held = [atlas.activities[at] for at in atlas.held[cell]]
            context |= {
                "cell_concepts": atlas.concepts_in(cell),
                "page": page_of(request, held, 20),
            }
    return render(request, "curriculum/map.html", context)


def _drawn(request: HttpRequest, atlas: Atlas) -> dict[str, Any]:
    form = MapOptions(request.GET, atlas, user_of(request))
    chosen, guests = form.chosen(), []
    if chosen["other"]:
        theirs = profiles_of(chosen["other"])
        guests = atlas.place([profile.concepts for profile in theirs])
        chosen["sides"] = [
            (atlas.version.course, only_in(atlas.profiles, theirs)),
            (chosen["other"], only_in(theirs, atlas.profiles)),
        ]
        chosen["guests_unplaced"] = on_the_map(chosen["other"]).count() - len(theirs)
    drawing = draw(atlas, chosen["colour"], chosen["concept"], guests)
    return chosen | {"atlas": atlas, "form": form, "drawing": drawing}


@requires(Permission.READ_CURATION)
def picture(request: HttpRequest, course: Course) -> StreamingHttpResponse:
    if not (version := shown_map(course)):
        raise Http404
    context = _drawn(request, Atlas(version))
    context["height"] = max(context["drawing"].height, 20 * len(context["atlas"].topics) + 10)
    return download(f"{course.slug}-map.svg", [render_to_string("curriculum/picture.svg", context)])


@requires(Permission.TRAIN)
@require_POST
def redraw(request: HttpRequest, course: Course) -> HttpResponse:
    enqueue_once(draw_map, course, user_of(request))
    return redirect("curriculum:map", course.slug)
