"""A course's tabs, and the pages under each."""

from typing import NamedTuple

from django import template
from django.urls import ResolverMatch, reverse
from django.utils.html import format_html

register = template.Library()


class Page(NamedTuple):
    label: str
    view: str
    permission: str
    also: str = ""  # other views, or whole apps, on which its tab stays marked


SECTIONS = {
    "Overview": [
        Page("At a glance", "courses:home", "read_curation"),
        Page("Needs attention", "findings:list", "read_curation"),
        Page("History", "history:changes", "read_curation"),
    ],
    "Prepare": [
        Page("Choose help", "preparing:prepare", "audit"),
        Page("Publish", "publishing:publications", "publish", "publishing"),
    ],
    "Activities": [
        Page(
            "All",
            "bundles:activities",
            "read_activities",
            "editing:add-activity editing:edit-activity findings:gap recommendations:activity "
            "recommendations:compare recommendations:mark",
        ),
        Page("Paste code", "recommendations:paste", "read_activities"),
        Page("Import", "exchange:upload", "edit_activities", "exchange:preview"),
        Page("Topics", "editing:topics", "edit_activities"),
    ],
    "Bundles": [
        Page("Board", "bundles:board", "read_curation"),
        Page("Review", "bundles:review", "curate"),
    ],
    "KCs": [
        Page("All", "recommendations:kcs", "read_activities", "recommendations:kc"),
        Page("Map", "curriculum:map", "read_curation"),
    ],
    "Audit": [
        Page("Queue", "audits:queue", "audit", "audits:pair"),
        Page("Results", "audits:results", "read_verdicts"),
        Page("Quality", "evaluation:report", "read_curation"),
    ],
    "Students": [Page("Students", "learning:data-sets", "use_submissions", "learning")],
    "Settings": [
        Page("People", "courses:people", "manage"),
        Page("Export", "exchange:downloads", "export"),
        Page("Copy", "exchange:copy", "export"),
        Page("Course", "courses:settings", "manage"),
    ],
}


class Tab(NamedTuple):
    label: str
    address: str
    is_current: bool


class Section(NamedTuple):
    label: str
    tabs: list[Tab]

    @property
    def is_current(self) -> bool:
        return any(tab.is_current for tab in self.tabs)


@register.simple_tag(takes_context=True)
def course_sections(context: template.Context) -> list[Section]:
    """The course's tabs, with the pages under each that the person may open."""
    here = context["request"].resolver_match
    slug = context["course"].slug
    sections = []
    for label, pages in SECTIONS.items():
        tabs = [
            Tab(
                page.label,
                reverse(page.view, args=[slug]),
                _is_among(here, page.view, *page.also.split()),
            )
            for page in pages
            if page.permission in context["may"]
        ]
        if tabs:
            sections.append(Section(label, tabs))
    return sections


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, view: str, *others: str, pk: int = 0) -> str:
    """A link to a page that stays marked on `others`."""
    course = [context["course"].slug] if "course" in context else []
    address = reverse(view, args=[*course, pk] if pk else course)
    state = "page" if _is_among(context["request"].resolver_match, view, *others) else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, state, label)


def _is_among(here: ResolverMatch, *views_and_apps: str) -> bool:
    return here.view_name in views_and_apps or here.app_name in views_and_apps
