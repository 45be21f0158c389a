"""A bundle as one printable page that needs nothing else."""

from contextlib import suppress
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from kcportal.bundles.lessons import lessons_of
from kcportal.bundles.models import Bundle
from kcportal.courses.models import Kind
from kcportal.courses.pictures import embedded, with_sources
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import LETTERS, kc_rail, legend_of
from kcportal.recommendations.versions import NoModel


def handout(bundle: Bundle, *, solutions: bool) -> str:
    members = [placement.activity for placement in bundle.placements.select_related("activity")]
    for_students = lessons_of(bundle.course).for_students(members)
    members = [member for member in members if solutions or member.pk in for_students]
    kcs: dict[str, str] = {}
    programs = []
    with suppress(NoModel):
        kcs = legend_of(catalogue_of(bundle.course), members)
    for member in members:
        shown = member if solutions else for_students[member.pk]
        rails = []
        if kcs and (solutions or member.kind == Kind.EXAMPLE):
            catalogue = catalogue_of(bundle.course)
            rails = [
                (letter, kc_rail(catalogue, member, key))
                for letter, key in zip(LETTERS, kcs, strict=False)
            ]
        programs.append((shown, rails))
    context = {
        "bundle": bundle,
        "programs": programs,
        "legend": list(zip(LETTERS, kcs.values(), strict=False)),
        "style": printable_style(),
    }
    return with_sources(render_to_string("exchange/handout.html", context), embedded)


def printable_style() -> str:
    sheets = (finders.find(f"common/{name}.css") for name in ("tokens", "layout", "code", "print"))
    return "".join(Path(str(sheet)).read_text("utf-8") for sheet in sheets)
