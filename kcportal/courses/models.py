from __future__ import annotations

import uuid
from functools import partial
from typing import Any

from django.core.validators import URLValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict
from kcportal.courses.holds import HOLDS
from recommender.syntax import LANGUAGES


class Role(models.TextChoices):
    INSTRUCTOR = "instructor", "Instructor"
    TA = "ta", "TA"


class Kind(models.TextChoices):
    EXAMPLE = "example", "Example"
    CHALLENGE = "challenge", "Challenge"


def language_choices() -> dict[str, str]:
    return {name: language.title for name, language in LANGUAGES.items()}


class CourseManager(models.Manager["Course"]):
    def get_queryset(self) -> models.QuerySet[Course]:
        return super().get_queryset().filter(purge_at=None)

    def visible_to(self, user: User) -> models.QuerySet[Course]:
        return self.all() if user.is_superuser else self.filter(memberships__user=user)


class Course(models.Model):
    slug = models.SlugField(max_length=80, unique=True)
    title = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    is_shared = models.BooleanField("share it as a library", default=False)
    # Every write replaces it. It is random, so that no rollback or restore can bring one back.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    # Set on a course that is hidden: a deleted one, or a staging area. See `courses.staging`.
    purge_at = models.DateTimeField(null=True, editable=False)
    # The course that a hidden one's rows are meant for, or were deleted from. They go with it.
    owner = models.ForeignKey("self", models.CASCADE, null=True, related_name="+", editable=False)

    objects = CourseManager()
    with_hidden = models.Manager["Course"]()

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("courses:home", args=[self.slug])

    def lock(self) -> None:
        """Begin a write: give the course a new revision, and make its other writers wait."""
        revision = uuid.uuid4()
        living = Course.with_hidden.exclude(purge_at__lte=timezone.now())
        if not living.filter(pk=self.pk).update(revision=revision):
            raise Conflict("This course has just been deleted.")
        # What is derived halfway through the write must not pass for that of its revision.
        self.revision = uuid.uuid4()
        transaction.on_commit(partial(setattr, self, "revision", revision))


class Membership(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"


class Topic(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="unique_topic")]

    def __str__(self) -> str:
        return self.name


class StandIn(models.TextChoices):
    """Where the code comes from that stands in for a missing solution. The best comes first."""

    EDITED = "edited", "An instructor's draft"
    CLASS = "class", "A typical passing attempt of your class"
    COURSE = "course", "The solution of the same exercise in another course"
    DRAFT = "draft", "A language model's draft"


IN_BOOK_ORDER = (models.F("place").asc(nulls_last=True), "pk")


class ActivityManager(models.Manager["Activity"]):
    def get_queryset(self) -> models.QuerySet[Activity]:
        return super().get_queryset().filter(is_deleted=False)

    def in_teaching_order(self) -> models.QuerySet[Activity]:
        """The activities by topic, and within it as in their book. What has no topic comes last."""
        return self.order_by(models.F("topic__position").asc(nulls_last=True), *IN_BOOK_ORDER)


class PairManager(models.Manager[Any]):
    """Hides a row about two activities while either of them is deleted."""

    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(first__is_deleted=False, second__is_deleted=False)


class Activity(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="activities")
    key = models.CharField("id", max_length=300, help_text="The id that it was imported with.")
    title = models.CharField(max_length=300)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.EXAMPLE)
    topic = models.ForeignKey(
        Topic, models.SET_NULL, related_name="activities", null=True, blank=True
    )
    section = models.CharField(max_length=300, blank=True)  # the heading above it in its book
    place = models.PositiveIntegerField(null=True, blank=True)  # in the order of its book
    # The same for the steps or drafts of one listing: the id of the first.
    series = models.CharField(max_length=300, blank=True)
    language = models.CharField(max_length=20, choices=language_choices, default="python")
    statement = models.TextField(blank=True, max_length=100_000)
    code = models.TextField()  # empty for a challenge that has no solution yet
    is_unsolved = models.BooleanField(default=False, editable=False)  # so lists need not load it
    fingerprint = models.CharField(max_length=32, blank=True, editable=False)  # equal in copies
    # What an unsolved challenge is matched and guarded by. It is never run, published or exported.
    stand_in = models.TextField(blank=True, editable=False)
    stand_in_source = models.CharField(max_length=10, choices=StandIn, blank=True, editable=False)
    declines_stand_ins = models.BooleanField(default=False, editable=False)  # one was thrown away
    url = models.URLField(
        "link", max_length=2000, blank=True, validators=[URLValidator(["http", "https"])]
    )
    starter = models.TextField("starter code", blank=True, max_length=100_000)
    blanks = models.JSONField(default=list, blank=True)  # the lines that a student fills in
    # After an edit that may have uncovered an answer, students get no code until it is confirmed.
    blanks_in_doubt = models.BooleanField(default=False)
    notes = models.JSONField(default=dict, blank=True)  # line -> explanation
    blocks = models.JSONField(default=list, blank=True)  # of a Parsons puzzle, wrong ones included
    output = models.TextField(blank=True, max_length=100_000)  # what an example prints
    # Instructors and the ranker have a held activity. Students do not, until it is released.
    hold = models.CharField(
        max_length=20,
        choices=HOLDS,
        blank=True,
        help_text="Why students do not get it. Empty releases it.",
    )
    provenance = models.TextField(blank=True, editable=False)  # where a copy came from
    error_line = models.PositiveIntegerField(null=True, editable=False)
    revision = models.PositiveIntegerField(default=1, editable=False)
    updated_at = models.DateTimeField(editable=False)
    # The row stays, with all that was said of it, so that deleting can be undone.
    is_deleted = models.BooleanField(default=False, editable=False)

    objects = ActivityManager()
    with_deleted = models.Manager["Activity"]()

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "activities"
        indexes = [
            # Both answer their queries alone, without the rows and their long texts.
            models.Index(
                fields=["course", "updated_at", "is_deleted", "revision"], name="activity_changes"
            ),
            models.Index(
                fields=["course", "is_deleted", "topic", "kind", "is_unsolved", "blanks_in_doubt"],
                name="activity_labels",
            ),
            models.Index(fields=["course", "hold"], condition=~models.Q(hold=""), name="held"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["course", "key"],
                condition=models.Q(is_deleted=False),
                name="unique_activity",
            )
        ]

    def __str__(self) -> str:
        return self.title or "Your code"

    def get_absolute_url(self) -> str:
        return reverse("recommendations:activity", args=[self.course.slug, self.pk])

    @property
    def has_code(self) -> bool:
        return bool(self.matched_code)

    @property
    def has_a_draft(self) -> bool:
        """Whether its stand-in was written for it, and not lent by a class or another course."""
        return self.stand_in_source in (StandIn.DRAFT, StandIn.EDITED)

    @property
    def matched_code(self) -> str:
        return self.code or self.stand_in


class Picture(models.Model):
    """A picture that a statement of the course shows, as `![description](picture:DIGEST)`."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="pictures")
    digest = models.CharField(max_length=32, db_index=True)
    media_type = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"picture {self.digest}"


class Confirmation(models.Model):
    """An instructor's word that students may get something beside a challenge that it spoils."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="confirmations")
    digest = models.CharField(max_length=32)  # of both, so that an edit of either asks again

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "digest"], name="one_confirmation")
        ]

    def __str__(self) -> str:
        return f"confirmation {self.digest}"


class Invitation(models.Model):
    """A link that makes one person a member. Only the hash of its secret is kept."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"invitation to {self.course}"
