from django.db import transaction

from kcportal.accounts.secrets import digest_of, new_secret
from kcportal.bundles.models import Bundle
from kcportal.common.errors import Refused
from kcportal.courses.models import Course, Topic
from kcportal.publishing.models import HintToken, Publication


@transaction.atomic
def publish(
    course: Course, topic: Topic | None = None, bundle: Bundle | None = None, **terms: object
) -> Publication:
    """Publish a bundle, a topic or the course. What has had a link gets the same again."""
    if topic and bundle:
        raise Refused("Choose a topic or a bundle, and not both.")
    course.lock()
    subject = {"course": course, "topic": topic, "bundle": bundle}
    Publication.with_withdrawn.filter(**subject).update(is_withdrawn=False)
    publication = Publication.objects.filter(**subject).first()
    publication = publication or Publication.objects.create(**subject)
    set_terms(publication, **terms)
    return publication


@transaction.atomic
def set_terms(publication: Publication, **terms: object) -> None:
    """Change when a publication opens, or which help it gives."""
    publication.course.lock()
    for name, value in terms.items():
        setattr(publication, name, value)
    publication.save(update_fields=terms)


def replace_link(publication: Publication) -> None:
    """Give a publication a new link.

    The old one stops working. Links in a learning platform go on.
    """
    publication.secret = new_secret()
    Publication.objects.filter(pk=publication.pk).update(secret=publication.secret)


@transaction.atomic
def withdraw(publication: Publication) -> None:
    publication.course.lock()
    Publication.objects.filter(pk=publication.pk).update(is_withdrawn=True)


def make_hint_token(course: Course) -> str:
    """A new token for the course's autograders. The one before it stops working."""
    secret = new_secret()
    HintToken.objects.update_or_create(course=course, defaults={"digest": digest_of(secret)})
    return secret


def revoke_hint_token(course: Course) -> None:
    HintToken.objects.filter(course=course).delete()
