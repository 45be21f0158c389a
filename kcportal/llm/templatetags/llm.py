"""This app's parts of other apps' pages."""

from typing import Any

from django import template

from kcportal.courses.models import Course
from kcportal.jobs.actions import jobs_of
from kcportal.llm.consent import endpoint, is_switched_on
from kcportal.llm.jobs import give_second_opinions, suggest_name, try_endpoint

register = template.Library()


@register.inclusion_tag("llm/switch.html")
def llm_switch(course: Course) -> dict[str, Any]:
    return {
        "course": course,
        "endpoint": endpoint(),
        "is_on": is_switched_on(course),
        "test": jobs_of(try_endpoint, course).first(),
        "choosing": jobs_of(give_second_opinions, course).first(),
    }


@register.inclusion_tag("llm/suggestion.html")
def kc_suggestion(course: Course, key: str) -> dict[str, Any]:
    return {
        "course": course,
        "key": key,
        "is_on": is_switched_on(course),
        "job": jobs_of(suggest_name, course).filter(arguments__key=key).first(),
        "suggestion": course.kc_suggestions.filter(key=key).first(),
    }
