"""Connecting a platform's course to one of the portal's."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.access import may
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.lms import visits
from kcportal.lms.copies import copies_of, forward_links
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
    own = _courses_of(user)
    if connection := visits.connection_of(visit):
        if connection.course not in own:
            raise Refused(_TAKEN)
        return Offer([connection.course], is_connected=True)
    source = _source_of_link(visit, own)
    if not source:
        return Offer(own)
    copies = [each for each in copies_of(source, among=own) if each.pk > source.pk]
    original = source if source in own else None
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
    source = _source_of_link(visit, _courses_of(user))
    # The visit's own link shows for certain which course was copied on the platform.
    if source and copies_of(source, among=[course]):
        forward_links(source, course, publishing=True)
    linked = Publication.with_withdrawn.values("course")
    # Links may also have come from any other course that this one is a copy of.
    for relative in copies_of(course, among=Course.objects.filter(pk__in=linked)):
        forward_links(relative, course, publishing=False)
    Connection.objects.get_or_create(
        deployment=visit.deployment,
        context_id=visit.context_id,
        defaults={"course": course, "title": visit.context_title},
    )


def disconnect(connection: Connection) -> None:
    connection.delete()


def _courses_of(user: User) -> list[Course]:
    return [each for each in Course.objects.visible_to(user) if may(user, Permission.PUBLISH, each)]


def _source_of_link(visit: Visit, own: Sequence[Course]) -> Course | None:
    """The course that the visit's link led to last term.

    That is the newest in which it works, and one of the visitor's own before any other.
    """
    if visit.link is None:
        return None
    targets = Publication.with_withdrawn.filter(Q(pk=visit.link) | Q(forwards__link=visit.link))

    def likelihood(target: Publication) -> tuple[bool, bool, int]:
        return not target.is_withdrawn, target.course in own, target.course_id

    target = max(targets.select_related("course"), key=likelihood, default=None)
    return target.course if target else None
