"""Every worker looks for jobs that a dead worker or a forgetful broker left behind."""

from datetime import datetime, timedelta

from django.conf import settings
from django.dispatch import Signal
from django.utils import timezone

from kcportal.jobs.actions import publish
from kcportal.jobs.execution import retry_or_fail
from kcportal.jobs.models import Job, State
from kcportal.jobs.runs import Run

# Sent now and then by every worker, for apps to clear away what they no longer need.
tidying = Signal()


def heartbeats_ago(count: int) -> datetime:
    return timezone.now() - timedelta(seconds=count * settings.JOB_HEARTBEAT_SECONDS)


def sweep() -> None:
    for job in Job.objects.filter(state=State.RUNNING, heartbeat_at__lt=heartbeats_ago(6)):
        retry_or_fail(Run(job), "Its worker stopped, perhaps for lack of memory.")
    overdue = Job.objects.filter(state=State.QUEUED, heartbeat_at__lt=heartbeats_ago(2))
    for job in overdue.order_by("pk"):
        if overdue.filter(pk=job.pk).update(heartbeat_at=timezone.now()):
            publish(job)
