"""What an instructor's launch leads to: an account, a connected course, and links to it."""

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from lti_tool.models import LtiLaunch, LtiUser
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource

from kcportal.accounts.models import RightsChange, User
from kcportal.accounts.secrets import digest_of
from kcportal.common.errors import Refused
from kcportal.common.text import one_line
from kcportal.courses.access import may
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.lms.models import Connection, Visit
from kcportal.publishing.models import Publication

_LIFE = timedelta(minutes=30)
_DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_TEACHING_ROLES = {
    f"http://purl.imsglobal.org/vocab/lis/v2/membership#{role}"
    for role in ("Instructor", "Administrator", "ContentDeveloper")
}


def is_by_an_instructor(launch: LtiLaunch) -> bool:
    """Whether the launch claims a teaching role. That only chooses a page: it grants nothing."""
    return not _TEACHING_ROLES.isdisjoint(launch.roles_claim)


def context_id_of(launch: LtiLaunch) -> str:
    if not (context_id := (launch.context_claim or {}).get("id")):
        raise Refused("Open this from within a course.")
    return one_line(str(context_id))[:255]


def _link_of(launch: LtiLaunch) -> int | None:
    """The number of the publication that a link names. One that is garbled matches none."""
    named = str(launch.get_custom_claim("publication") or "")
    if not named:
        return None
    return int(named) if re.fullmatch("[0-9]{1,18}", named) else 0


def publication_for(launch: LtiLaunch) -> Publication:
    """The publication that a student's launch opens."""
    connections = Connection.objects.filter(deployment=launch.deployment)
    connection = connections.filter(context_id=context_id_of(launch)).first()
    if not connection:
        raise Refused("Your instructor has yet to connect this course, by opening this link.")
    publication = connection.target_of(_link_of(launch))
    if launch.is_deep_link_launch or not publication or publication.is_withdrawn:
        raise Refused("Your instructor has not published it, or has withdrawn it.")
    return publication


def begin_visit(launch: LtiLaunch, secret: str) -> Visit:
    """Store an instructor's launch, under the secret that their browser kept through it."""
    if not launch.get_claim("sub"):
        raise Refused("The platform does not say who you are. Turn off its anonymous launches.")
    Visit.objects.filter(made_at__lt=timezone.now() - _LIFE).delete()
    context_id = context_id_of(launch)
    claims = {
        "deployment": launch.deployment,
        "subject": str(launch.get_claim("sub"))[:255],
        "context_id": context_id,
        "context_title": one_line(str(launch.context_claim.get("title") or context_id))[:255],
        "deep_linking": launch.get_claim(_DEEP_LINKING) if launch.is_deep_link_launch else None,
        "link": _link_of(launch),
    }
    return Visit.objects.update_or_create(digest=digest_of(secret), defaults=claims)[0]


def find_visit(secret: str) -> Visit | None:
    return Visit.objects.filter(
        digest=digest_of(secret),
        made_at__gt=timezone.now() - _LIFE,
        deployment__is_active=True,
        deployment__registration__is_active=True,
    ).first()


def visit_with(secret: str) -> Visit:
    if not (visit := find_visit(secret)):
        raise Refused("This launch has expired. Open the link in your learning platform again.")
    return visit


def _identity(visit: Visit) -> QuerySet[LtiUser]:
    registration = visit.deployment.registration
    identity: QuerySet[LtiUser] = registration.users.filter(sub=visit.subject)
    return identity


def account_of(visit: Visit) -> User | None:
    """The account that the visitor has linked to the platform, unless it is disabled."""
    return User.objects.filter(pk__in=_identity(visit).values("auth_user"), is_active=True).first()


def vouched_account(visit: Visit) -> User | None:
    """The account that may act on the platform's word. An admin's never does."""
    user = account_of(visit)
    return user if user and not user.is_superuser else None


def account_to_sign_in(visit: Visit) -> User | None:
    """The account to sign in, once for each launch."""
    is_first = Visit.objects.filter(pk=visit.pk, has_signed_in=False).update(has_signed_in=True)
    return vouched_account(visit) if is_first else None


def link_account(visit: Visit, user: User) -> None:
    """Let the visitor's later launches sign in to this account."""
    if _identity(visit).exclude(auth_user=None).exclude(auth_user=user).exists():
        raise Refused("On that platform you are linked to another account. Sign in with that one.")
    if account_of(visit) != user:
        registration = visit.deployment.registration
        registration.users.update_or_create(sub=visit.subject, defaults={"auth_user": user})
        summary = f"May sign in from {registration.name}"
        RightsChange.objects.create(actor=user, user=user, summary=summary)


@transaction.atomic
def unlink_account(identity: LtiUser) -> None:
    identity.delete()
    summary = f"May no longer sign in from {identity.registration.name}"
    RightsChange.objects.create(actor=identity.auth_user, user=identity.auth_user, summary=summary)


def connection_of(visit: Visit) -> Connection | None:
    return Connection.objects.filter(
        deployment=visit.deployment, context_id=visit.context_id
    ).first()


def course_to_link(visit: Visit) -> Course | None:
    """The connected course, if the visitor's own account may publish there."""
    user = account_of(visit)
    connection = connection_of(visit)
    if user and connection and may(user, Permission.PUBLISH, connection.course):
        return connection.course
    return None


def signed_links(visit: Visit, publications: Iterable[Publication], launch_url: str) -> str:
    """The answer to a request for deep links. They hold no secret, so a new one breaks none."""
    links = [
        DeepLinkResource()
        .set_url(launch_url)
        .set_title(str(publication))
        .set_custom_params({"publication": str(publication.pk)})
        for publication in publications
    ]
    deployment = visit.deployment
    registration = deployment.registration.to_registration()
    request: Any = visit.deep_linking
    return DeepLink(registration, deployment.deployment_id, request).get_response_jwt(links)
