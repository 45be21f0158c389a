from __future__ import annotations

from django.db import models
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.recommendations.models import BOTH_PRESENT, Pair


class AssignmentManager(models.Manager["Assignment"]):
    def get_queryset(self) -> models.QuerySet[Assignment]:
        return super().get_queryset().filter(BOTH_PRESENT)


class Assignment(Pair):
    """A pair that is reserved for one judge for a while."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    judge = models.ForeignKey(User, models.CASCADE, related_name="assignments")
    handed_at = models.DateTimeField(default=timezone.now)
    is_open = models.BooleanField(default=True)
    is_skipped = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True)  # when it was last judged or skipped

    objects = AssignmentManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"pair {self.pk} for {self.judge}"
