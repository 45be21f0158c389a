from django.db import models
from django.dispatch import receiver
from lti_tool.models import LtiDeployment, LtiRegistration, LtiUser

from kcportal.accounts.models import User
from kcportal.accounts.signals import listing_links, was_shut_out
from kcportal.courses.models import Course
from kcportal.courses.signals import course_deleted
from kcportal.publishing.models import Publication


class Platform(models.Model):
    """What the portal keeps of a platform beside django-lti's registration."""

    registration = models.OneToOneField(LtiRegistration, models.CASCADE, related_name="platform")
    origins = models.JSONField(default=list)  # of the pages that may frame the portal's
    # Canvas makes a deployment for each installation, which no admin could list in advance.
    takes_any_deployment = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.registration.name)


class Connection(models.Model):
    """A platform's course, and the portal's course whose publications it may show."""

    deployment = models.ForeignKey(LtiDeployment, models.CASCADE, related_name="+")
    context_id = models.CharField(max_length=255)
    title = models.CharField(max_length=255)
    course = models.ForeignKey(Course, models.CASCADE, related_name="connections")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["deployment", "context_id"], name="one_connection")
        ]

    def __str__(self) -> str:
        return self.title

    def target_of(self, link: int | None) -> Publication | None:
        """The publication that a link leads to, even if it is withdrawn.

        A link that names none leads to that of the whole course.
        """
        publications = Publication.with_withdrawn.filter(course=self.course_id)
        if link is None:
            return publications.filter(topic=None, bundle=None).first()
        forwarded = publications.filter(forwards__link=link)
        return publications.filter(pk=link).first() or forwarded.first()


class Forward(models.Model):
    """Where a link that was made for another course leads in this publication's course."""

    link = models.BigIntegerField(db_index=True)  # the number of a publication, perhaps deleted
    publication = models.ForeignKey(Publication, models.CASCADE, related_name="forwards")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"link {self.link} to {self.publication}"


class Nonce(models.Model):
    """The nonce of a launch that has begun. It says nothing of who launches."""

    value = models.CharField(max_length=100, primary_key=True)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"nonce of {self.made_at}"


class Visit(models.Model):
    """An instructor's launch. Its secret stands in for the cookies that a frame does not get."""

    digest = models.CharField(max_length=64, unique=True)
    deployment = models.ForeignKey(LtiDeployment, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=255)
    context_id = models.CharField(max_length=255)
    context_title = models.CharField(max_length=255)
    deep_linking = models.JSONField(null=True)  # the platform's settings, if it asks for links
    link = models.BigIntegerField(null=True)  # the number of the publication that it names
    has_signed_in = models.BooleanField(default=False)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"visit from {self.context_title}"


@receiver(was_shut_out)
def forget_platform_identities(user: User, **_: object) -> None:
    LtiUser.objects.filter(auth_user=user).delete()


@receiver(course_deleted)
def disconnect_all(course: Course, **_: object) -> None:
    course.connections.all().delete()


@receiver(listing_links)
def list_platform_identities(users: list[User], **_: object) -> list[tuple[int, str]]:
    links = LtiUser.objects.filter(auth_user__in=users).values_list(
        "auth_user", "registration__name"
    )
    return [(user, f"Launches from {platform}") for user, platform in links]
