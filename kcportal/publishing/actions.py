from django.db import transaction

from kcportal.accounts.secrets import new_secret
from kcportal.bundles.models import Bundle
from kcportal.common.errors import Refused
from kcportal.courses.models import Course, Topic
from kcportal.publishing.models import Publication


@transaction.atomic
def publish(
    course: Course, topic: Topic | None = None, bundle: Bundle | None = None
) -> Publication:
    """Publish a bundle, a topic or the course. What is published already keeps its link."""
    if topic and bundle:
        raise Refused("Choose a topic or a bundle, and not both.")
    course.lock()
    return course.publications.get_or_create(topic=topic, bundle=bundle)[0]


def replace_link(publication: Publication) -> None:
    """Give a publication a new link.

    The old one stops working. Links in a learning platform go on.
    """
    publication.secret = new_secret()
    Publication.objects.filter(pk=publication.pk).update(secret=publication.secret)


@transaction.atomic
def withdraw(publication: Publication) -> None:
    publication.course.lock()
    publication.delete()
