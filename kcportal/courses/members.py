"""Who belongs to a course."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.accounts.secrets import digest_of, new_secret
from kcportal.common.errors import Refused
from kcportal.courses.models import Course, Invitation, Membership, Role

INVITATION_LIFE = timedelta(days=7)


def invite(course: Course, role: str, user: User) -> str:
    """The secret for the link."""
    secret, expiry = new_secret(), timezone.now() + INVITATION_LIFE
    course.invitations.create(
        role=role, digest=digest_of(secret), invited_by=user, expires_at=expiry
    )
    return secret


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), invited_by__is_active=True)


def invitation_with(secret: str) -> Invitation | None:
    return open_invitations().filter(digest=digest_of(secret)).first()


@transaction.atomic
def join(invitation: Invitation, user: User) -> None:
    """Uses the invitation up. It never lowers the role of someone who is a member already."""
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Refused("Someone else has just used this invitation.")
    member, _ = invitation.course.memberships.get_or_create(
        user=user, defaults={"role": invitation.role}
    )
    if invitation.role == Role.INSTRUCTOR:
        set_role(member, Role.INSTRUCTOR)


@transaction.atomic
def set_role(member: Membership, role: str | None) -> None:
    """No role removes the member. Links that a former instructor made stop working."""
    course = member.course
    course.lock()
    if role != Role.INSTRUCTOR:
        if list(course.memberships.filter(role=Role.INSTRUCTOR)) == [member]:
            raise Refused("A course needs an instructor. Make someone else one first.")
        course.invitations.filter(invited_by=member.user).delete()
    if role:
        course.memberships.filter(pk=member.pk).update(role=role)
    else:
        member.delete()
