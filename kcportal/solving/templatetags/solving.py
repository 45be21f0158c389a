from typing import Any

from django import template

from kcportal.courses.models import Course
from kcportal.jobs.actions import jobs_of
from kcportal.llm.consent import is_switched_on
from kcportal.llm.jobs import draft_solutions
from kcportal.solving.jobs import find_solutions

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


@register.simple_tag
def search_for_solutions(course: Course) -> dict[str, Any]:
    return {
        "can_draft": is_switched_on(course),
        "finding": jobs_of(find_solutions, course).first(),
        "drafting": jobs_of(draft_solutions, course).first(),
    }
