from django.db import models
from django.dispatch import receiver
from lti_tool.models import LtiDeployment, LtiRegistration, LtiUser

from kcportal.accounts.models import User
from kcportal.accounts.signals import was_shut_out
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
    # Links that came with a copy of the platform's course name another course's publications.
    # This maps their numbers to those of this course's.
    forwards = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["deployment", "context_id"], name="one_connection")
        ]

    def __str__(self) -> str:
        return self.title

    def publication_named(self, link: int | None) -> Publication | None:
        """The publication that a link leads to. A link that names none leads to the course's."""
        publications = self.course.publications.all()
        if link is None:
            return publications.filter(topic=None, bundle=None).first()
        return publications.filter(pk=self.forwards.get(str(link), link)).first()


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
