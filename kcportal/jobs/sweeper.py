"""What goes on beside the workers: a sign of life, and picking up what others left."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.dispatch import Signal, receiver
from django.utils import timezone

from kcportal.common.erasure import erase_deleted_rows
from kcportal.common.once import forget_old_forms
from kcportal.courses.staging import purge_what_is_due
from kcportal.jobs.broker import prune_embedded_broker, publish
from kcportal.jobs.execution import retry_or_fail
from kcportal.jobs.models import Job, QueueHeartbeat, State
from kcportal.jobs.registry import Queue, all_kinds, kinds_in
from kcportal.jobs.runs import Run

_SILENT_HEARTBEATS = 6
_STALLED_HEARTBEATS = 12
_JOBS_KEPT = timedelta(days=90)

# Sent now and then, for apps to clear away what they no longer need and to start what is due.
tidying = Signal()


def heartbeats_ago(count: int) -> datetime:
    return timezone.now() - timedelta(seconds=count * settings.JOB_HEARTBEAT_SECONDS)


def unattended_queues() -> list[str]:
    """The queues with no worker, or with one that lives but takes none of the waiting jobs."""
    alive = QueueHeartbeat.objects.filter(seen_at__gt=heartbeats_ago(_SILENT_HEARTBEATS))
    attended = set(alive.values_list("queue", flat=True))
    return [queue.value for queue in Queue if queue not in attended or _is_stalled(queue)]


def _is_stalled(queue: Queue) -> bool:
    jobs = Job.objects.filter(kind__in=kinds_in(queue))
    since = heartbeats_ago(_STALLED_HEARTBEATS)
    active = Q(state=State.RUNNING) | Q(started_at__gt=since) | Q(finished_at__gt=since)
    return (
        jobs.filter(state=State.QUEUED, created_at__lt=since).exists()
        and not jobs.filter(active).exists()
    )


def sweep(queues: Collection[Queue]) -> None:
    for queue in queues:
        QueueHeartbeat.objects.update_or_create({"seen_at": timezone.now()}, queue=queue)
    silent = Job.objects.filter(
        state=State.RUNNING, heartbeat_at__lt=heartbeats_ago(_SILENT_HEARTBEATS)
    )
    for job in silent:
        if _hit_the_time_limit(job):
            limit = timedelta(seconds=settings.JOB_LIMIT_SECONDS)
            Run(job).end(State.FAILED, f"It was stopped at the time limit for a job, {limit}.")
        else:
            cause = "Its worker stopped: it was killed, ran out of memory or lost the database."
            retry_or_fail(Run(job), cause)
    waiting = Job.objects.filter(state=State.QUEUED, heartbeat_at__lt=heartbeats_ago(2))
    for queue in queues:
        overdue = waiting.filter(kind__in=kinds_in(queue))
        for job in overdue.order_by("pk"):
            if overdue.filter(pk=job.pk).update(heartbeat_at=timezone.now()):
                publish(job, queue)


def tidy() -> None:
    all_kinds()  # the modules of jobs also hold the receivers
    tidying.send_robust(None)


def _hit_the_time_limit(job: Job) -> bool:
    """Whether a silent job ran out of time.

    Its process is then killed, so the job falls silent just short of the limit.
    """
    last_seen = (job.heartbeat_at - (job.started_at or job.heartbeat_at)).total_seconds()
    limit: float = settings.JOB_LIMIT_SECONDS - 3 * settings.JOB_HEARTBEAT_SECONDS
    return last_seen >= limit


@receiver(tidying)
def forget_what_is_old(**_: object) -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - _JOBS_KEPT).delete()
    forget_old_forms()
    prune_embedded_broker()
    erase_deleted_rows()


@receiver(tidying)
def purge_hidden_courses(**_: object) -> None:
    purge_what_is_due()
