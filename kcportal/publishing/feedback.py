"""Counting how often help is opened, and whether it helped. Nothing says who did it, or when."""

from django.core import signing
from django.db.models import F

from kcportal.common.errors import Refused
from kcportal.courses.models import Course

EVENTS = ("opened", "helped", "did_not_help")

_SALT = "help"


def ticket_for(challenge: int, example: int | None) -> str:
    """What a page sends back with an answer. Only help that was really given can be counted."""
    return signing.Signer(salt=_SALT).sign_object([challenge, example])


def count(course: Course, ticket: str, event: str) -> None:
    """Count an event. This does not lock the course, so nothing that is cached expires."""
    try:
        challenge, example = signing.Signer(salt=_SALT).unsign_object(ticket)
    except signing.BadSignature as error:
        raise Refused("This page is out of date. Please load it again.") from error
    pks = {challenge, example} - {None}
    if course.activities.filter(pk__in=pks).count() == len(pks):
        tally, _ = course.tallies.get_or_create(challenge_id=challenge, example_id=example)
        course.tallies.filter(pk=tally.pk).update(**{event: F(event) + 1})
