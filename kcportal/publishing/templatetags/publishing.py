"""This app's parts of other apps' pages."""

from django import template
from django.db import models

from kcportal.courses.models import Course

register = template.Library()


@register.simple_tag
def published_numbers(course: Course, subject: str) -> set[int]:
    """The numbers of the topics, or the bundles, that have a link of their own."""
    return set(course.publications.values_list(subject, flat=True))


@register.simple_tag
def row_id(subject: models.Model, publication: models.Model | None) -> str:
    """What tells a row of Publish from the others. A bundle has one for each of its links."""
    row = publication or subject
    return f"{row._meta.model_name}-{row.pk}"
