from typing import Any

from django import template

from kcportal.courses.models import Course
from kcportal.llm.consent import is_switched_on

register = template.Library()


@register.inclusion_tag("solving/missing.html")
def missing_solutions(course: Course, challenges: int, unsolved: int) -> dict[str, Any]:
    return {
        "course": course,
        "challenges": challenges,
        "unsolved": unsolved,
        "stand_ins": course.activities.filter(is_unsolved=True).exclude(stand_in_source="").count(),
        "can_draft": is_switched_on(course),
    }
