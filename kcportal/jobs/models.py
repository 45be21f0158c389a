from __future__ import annotations

from datetime import timedelta

from django.db import models
from django.dispatch import receiver
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.courses.signals import course_deleted


class State(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Running"
    DONE = "done", "Done"
    FAILED = "failed", "Failed"
    CANCELLED = "cancelled", "Cancelled"


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> JobQuerySet:
        return self.filter(state__in=[State.QUEUED, State.RUNNING])


class Job(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=30)
    arguments = models.JSONField(default=dict)
    basis = models.CharField(max_length=64, blank=True)  # see `jobs.derived`
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="jobs")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=100, blank=True)
    progress = models.FloatField(default=0)
    log = models.TextField(blank=True)
    outcome = models.TextField(blank=True)  # one sentence on how it ended
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # When it was last sent to the broker or, while it runs, last showed a sign of life.
    heartbeat_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def is_unfinished(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @property
    def can_be_retried(self) -> bool:
        """Whether it ended badly and may be queued again.

        What came of an upload is retried from its preview.
        """
        return self.state in (State.FAILED, State.CANCELLED) and "upload" not in self.arguments

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None


class QueueHeartbeat(models.Model):
    """When a worker on this queue last showed a sign of life."""

    queue = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue


@receiver(course_deleted)
def stop_jobs(course: Course, **_: object) -> None:
    course.jobs.all().delete()
