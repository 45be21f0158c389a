"""Who belongs to a course."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from kcportal.accounts.actions import log_new_account
from kcportal.accounts.models import User
from kcportal.accounts.secrets import digest_of, new_secret
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.access import may_create_courses
from kcportal.courses.models import Course, Invitation, Membership, Role

INVITATION_LIFE = timedelta(days=7)


def invite(course: Course, role: str, user: User) -> str:
    """Make an invitation, and return the secret for its link."""
    secret = new_secret()
    expiry = timezone.now() + INVITATION_LIFE
    course.invitations.create(
        role=role, digest=digest_of(secret), invited_by=user, expires_at=expiry
    )
    return secret


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), invited_by__is_active=True)


def invitation_with(secret: str) -> Invitation | None:
    return open_invitations().filter(digest=digest_of(secret)).first()


def has_nothing_to_gain(invitation: Invitation, user: User) -> bool:
    """Whether the user made the invitation, or already has the role that it gives."""
    roles = invitation.course.memberships.filter(role__in=[invitation.role, Role.INSTRUCTOR])
    return user == invitation.invited_by or roles.filter(user=user.pk).exists()


def revoke_invitation(invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def join(invitation: Invitation, user: User) -> None:
    """Use the invitation up, and save the user if they are new. It never lowers a role."""
    course = invitation.course
    inviter = invitation.invited_by
    course.lock()
    if has_nothing_to_gain(invitation, user):
        return
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Refused("Someone else has just used this invitation.")
    if not user.pk:
        user.is_instructor = invitation.role == Role.INSTRUCTOR and may_create_courses(inviter)
        user.save()
        log_new_account(user, inviter)
    if not (member := course.memberships.filter(user=user).first()):
        add_member(course, user, invitation.role, inviter)
    else:
        change_role(member, Edit({"role": Role.INSTRUCTOR}), inviter)


def add_member(course: Course, user: User, role: str, actor: User | None) -> None:
    member = course.memberships.create(user=user, role=role)
    _log(member, actor, f"Joined “{course}” as {Role(role).label}")


@transaction.atomic
def change_role(member: Membership, edit: Edit, actor: User) -> None:
    member = _locked(member)
    edit.check(member, member.user)
    role = edit.changes.get("role", member.role)
    if role == member.role:
        return
    if role != Role.INSTRUCTOR:
        _step_down(member)
    member.role = role
    member.save(update_fields=["role"])
    _log(member, actor, f"Made {Role(role).label} in “{member.course}”")


@transaction.atomic
def remove_member(member: Membership, actor: User) -> None:
    member = _locked(member)
    _step_down(member)
    _log(member, actor, f"Removed from “{member.course}”")
    member.delete()


def _locked(member: Membership) -> Membership:
    member.course.lock()
    if not (current := member.course.memberships.filter(pk=member.pk).first()):
        raise Conflict(f"{member.user} has just been removed from this course.")
    return current


def _step_down(member: Membership) -> None:
    """Prepare for a member to stop being an instructor.

    Links that a former instructor made stop working.
    """
    if list(member.course.memberships.filter(role=Role.INSTRUCTOR)) == [member]:
        raise Refused("A course needs an instructor. Make someone else one first.")
    member.course.invitations.filter(invited_by=member.user).delete()


def _log(member: Membership, actor: User | None, summary: str) -> None:
    member.course.rights_changes.create(actor=actor, user=member.user, summary=summary)
