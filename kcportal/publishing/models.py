from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from kcportal.accounts.secrets import new_secret
from kcportal.bundles.models import Bundle
from kcportal.courses.models import Activity, Course, Topic
from kcportal.courses.signals import course_deleted


class PublicationManager(models.Manager["Publication"]):
    def get_queryset(self) -> models.QuerySet["Publication"]:
        return super().get_queryset().filter(is_withdrawn=False)


class Publication(models.Model):
    """A link for students to a bundle, a topic, or with neither the whole course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="publications")
    topic = models.OneToOneField(Topic, models.CASCADE, null=True, related_name="publication")
    # A bundle also has the links of those that were merged into it.
    bundle = models.ForeignKey(Bundle, models.CASCADE, null=True, related_name="publications")
    # Kept as it is, since instructors need the link again. It opens only what they published.
    secret = models.CharField(max_length=40, unique=True, default=new_secret)
    # The row stays, so that publishing again revives the links that platforms and students have.
    is_withdrawn = models.BooleanField(default=False)

    opens_at = models.DateTimeField(null=True, blank=True)
    only_chosen_help = models.BooleanField(default=False)
    helps_with_attempts = models.BooleanField(default=False)

    objects = PublicationManager()
    with_withdrawn = models.Manager["Publication"]()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["course"], condition=models.Q(topic=None, bundle=None), name="one_whole"
            ),
            models.CheckConstraint(
                condition=models.Q(topic=None) | models.Q(bundle=None), name="one_subject"
            ),
        ]

    def __str__(self) -> str:
        return str(self.bundle or self.topic or self.course)

    def get_absolute_url(self) -> str:
        return reverse("publishing:page", args=[self.secret])

    @property
    def is_open(self) -> bool:
        return not self.opens_at or self.opens_at <= timezone.now()

    @property
    def kind(self) -> str:
        return "bundle" if self.bundle_id else "topic" if self.topic_id else "course"


def publication_of(course: Course, topic: Topic | None, bundle: Bundle | None) -> Publication:
    """The publication of this subject, or an unsaved one that shows what it would be."""
    subject = {"course": course, "topic": topic, "bundle": bundle}
    return Publication.with_withdrawn.filter(**subject).first() or Publication(**subject)


class HintToken(models.Model):
    """A token that gets an autograder a course's hints and nothing else. Only its hash is kept."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="hint_token")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"hint token of {self.course}"


class Tally(models.Model):
    """How students used a challenge's help. It holds counts alone, with no person and no time."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="tallies")
    challenge = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    # The chosen example, or none for suggestions. Another choice thus starts from zero.
    example = models.ForeignKey(Activity, models.CASCADE, null=True, related_name="+")
    opened = models.PositiveIntegerField(default=0)
    helped = models.PositiveIntegerField(default=0)
    did_not_help = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [
            models.UniqueConstraint(fields=["challenge", "example"], name="one_tally"),
            models.UniqueConstraint(
                fields=["challenge"], condition=models.Q(example=None), name="one_unchosen_tally"
            ),
        ]

    def __str__(self) -> str:
        return f"help with {self.challenge}"


@receiver(course_deleted)
def delete_all(course: Course, **_: object) -> None:
    course.publications.all().delete()
    HintToken.objects.filter(course=course).delete()
