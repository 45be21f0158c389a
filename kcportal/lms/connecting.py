"""Connecting a platform's course to one of the portal's."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.access import may
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.lms import visits
from kcportal.lms.copies import copies_of, counterparts
from kcportal.lms.models import Connection, Visit
from kcportal.publishing.models import Publication

_TAKEN = "A colleague has connected this course. Ask them to invite you to theirs."


@dataclass(frozen=True)
class Offer:
    """The courses that a visitor may connect, with the likeliest first."""

    courses: list[Course]
    is_connected: bool = False
    has_copied_links: bool = False
    original: Course | None = None  # where those links lead
    copies: Sequence[Course] = ()


def offer_for(visit: Visit, user: User) -> Offer:
    own = [each for each in Course.objects.visible_to(user) if may(user, Permission.PUBLISH, each)]
    if connection := visits.connection_of(visit):
        if connection.course not in own:
            raise Refused(_TAKEN)
        return Offer([connection.course], is_connected=True)
    source = _source_of_link(visit)
    if not source:
        return Offer(own)
    copies = copies_of(source.course, among=own)
    original = source.course if source.course in own else None
    likeliest = [*copies, original] if original else copies
    others = [each for each in own if each not in likeliest]
    return Offer(likeliest + others, has_copied_links=True, original=original, copies=copies)


@transaction.atomic
def connect(visit: Visit, user: User, course: Course) -> None:
    """Link the visitor to the account, and the platform's course to this one."""
    visits.link_account(visit, user)
    if connection := visits.connection_of(visit):
        if connection.course != course:
            raise Refused(_TAKEN)
        return
    course.lock()
    forwards = _forwards_to(course, visit)
    Connection.objects.get_or_create(
        deployment=visit.deployment,
        context_id=visit.context_id,
        defaults={"course": course, "title": visit.context_title, "forwards": forwards},
    )


def _forwards_to(course: Course, visit: Visit) -> dict[str, int]:
    """Where the links that were made for the course's originals and copies are to lead.

    Any of them may have been copied on the platform. The visit's own link shows which course's
    were for certain, and only what is published in that course is published in this one.
    """
    source = _source_of_link(visit)
    earlier = list(_on_the_platform(visit))
    own = set(Publication.with_withdrawn.filter(course=course).values_list("pk", flat=True))
    numbers = {number: number for number in own}
    if source and copies_of(source.course, among=[course]):
        numbers |= counterparts(source.course, course, publishing=True)
    for relative in copies_of(course, among=[each.course for each in earlier]):
        numbers |= counterparts(relative, course, publishing=False)
    # A copy of a copy still has links from the first term.
    for connection in earlier:
        for link, publication in connection.forwards.items():
            if publication in numbers:
                numbers.setdefault(int(link), numbers[publication])
    return {str(old): new for old, new in numbers.items() if old not in own}


def _on_the_platform(visit: Visit) -> QuerySet[Connection]:
    registration = visit.deployment.registration
    return Connection.objects.filter(deployment__registration=registration).select_related("course")


def _source_of_link(visit: Visit) -> Connection | None:
    """The newest connected course of the platform in which the visit's link works."""
    if visit.link is None:
        return None
    knows_link = Q(course__publications=visit.link) | Q(forwards__has_key=str(visit.link))
    return _on_the_platform(visit).filter(knows_link).last()
