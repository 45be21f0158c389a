from django import template
from django.urls import reverse

from kcportal.courses.models import Activity, Course
from kcportal.curriculum.models import shown_map
from kcportal.curriculum.profiles import profile_of
from recommender.curriculum.som import as_vectors

register = template.Library()


@register.simple_tag
def place_on_the_map(course: Course, snippet: Activity) -> str:
    """The address of the cell in which a program would land, if the course has a map."""
    if not (version := shown_map(course)):
        return ""
    (cell,) = version.som.place(as_vectors([profile_of(snippet).concepts], version.concepts))
    return reverse("curriculum:map", args=[course.slug], query={"cell": cell}, fragment="board")
