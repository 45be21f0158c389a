"""Nothing is sent unless an admin has named an endpoint and an instructor has agreed to it."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.models import Course, StandIn
from kcportal.courses.stand_ins import withdraw
from kcportal.llm.models import Consent


def endpoint() -> str:
    """The endpoint as instructors see it, without any password in its address.

    Empty if there is none.
    """
    if not (settings.LLM_URL and settings.LLM_MODEL):
        return ""
    return f"{settings.LLM_MODEL} at {urlsplit(settings.LLM_URL).netloc.rpartition('@')[2]}"


def is_switched_on(course: Course) -> bool:
    return bool(endpoint()) and Consent.objects.filter(course=course, endpoint=endpoint()).exists()


def switch_on(course: Course, user: User, seen: str) -> None:
    if not endpoint() or seen != endpoint():
        raise Refused("The endpoint is no longer the one that you were shown.")
    Consent.objects.update_or_create({"endpoint": seen, "given_by": user}, course=course)


@transaction.atomic
def switch_off(course: Course) -> None:
    """Withdraw the course's consent.

    It also forgets the answers, with the drafts and choices that nobody has taken over, so that
    switching it on again asks anew.
    """
    Consent.objects.filter(course=course).delete()
    course.llm_answers.all().delete()
    course.second_opinions.all().delete()
    course.lock()
    withdraw(course, course.activities.filter(stand_in_source=StandIn.DRAFT))
