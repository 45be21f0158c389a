"""What every worker does beside its jobs: show that it lives, and pick up what others left."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.conf import settings
from django.dispatch import Signal, receiver
from django.utils import timezone

from kcportal.jobs.broker import prune_embedded_broker, publish
from kcportal.jobs.execution import retry_or_fail
from kcportal.jobs.models import Job, QueueHeartbeat, State
from kcportal.jobs.registry import KINDS, Queue
from kcportal.jobs.runs import Run

_SILENT_HEARTBEATS = 6
_JOBS_KEPT = timedelta(days=90)

# Sent now and then, for apps to clear away what they no longer need and to start what is due.
tidying = Signal()


def heartbeats_ago(count: int) -> datetime:
    return timezone.now() - timedelta(seconds=count * settings.JOB_HEARTBEAT_SECONDS)


def unattended_queues() -> list[str]:
    alive = QueueHeartbeat.objects.filter(seen_at__gt=heartbeats_ago(_SILENT_HEARTBEATS))
    attended = set(alive.values_list("queue", flat=True))
    return [queue.value for queue in Queue if queue not in attended]


def sweep(queues: Collection[str]) -> None:
    for queue in queues:
        QueueHeartbeat.objects.update_or_create({"seen_at": timezone.now()}, queue=queue)
    silent = Job.objects.filter(
        state=State.RUNNING, heartbeat_at__lt=heartbeats_ago(_SILENT_HEARTBEATS)
    )
    for job in silent:
        retry_or_fail(Run(job), "Its worker stopped, perhaps for lack of memory.")
    ours = [kind.name for kind in KINDS.values() if kind.queue in queues]
    overdue = Job.objects.filter(
        state=State.QUEUED, kind__in=ours, heartbeat_at__lt=heartbeats_ago(2)
    )
    for job in overdue.order_by("pk"):
        if overdue.filter(pk=job.pk).update(heartbeat_at=timezone.now()):
            publish(job)


@receiver(tidying)
def forget_old_jobs(**_: object) -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - _JOBS_KEPT).delete()
    prune_embedded_broker()
