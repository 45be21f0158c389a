from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kcportal.bundles.proposals import propose
from kcportal.common.http import page_of
from kcportal.courses.access import for_members
from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import catalogue_of


@for_members
def board(request: HttpRequest, course: Course) -> HttpResponse:
    page = page_of(request, propose(catalogue_of(course)))
    return render(request, "bundles/board.html", {"page": page})
