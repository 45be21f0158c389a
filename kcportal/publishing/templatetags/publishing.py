"""This app's parts of other apps' pages."""

from django import template

from kcportal.courses.models import Course

register = template.Library()


@register.simple_tag
def published_numbers(course: Course, subject: str) -> set[int]:
    """The numbers of the topics, or the bundles, that have a link of their own."""
    return set(course.publications.values_list(subject, flat=True))
