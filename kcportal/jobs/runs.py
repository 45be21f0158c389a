"""One attempt at a job, as the code that does the work sees it."""

import time
from typing import Any

from django.db.models import Value
from django.db.models.functions import Concat
from django.utils import timezone

from kcportal.jobs.models import Job, JobQuerySet, State
from recommender.model import Progress, no_progress

_SECONDS_BETWEEN_REPORTS = 0.3


class Superseded(Exception):
    """The job was cancelled, deleted or handed to another worker, so this attempt must stop."""


def logged(line: str) -> Concat:
    """The value of `log` with one more line."""
    return Concat("log", Value(f"{timezone.localtime():%H:%M:%S}  {line}\n"))


class Run:
    def __init__(self, job: Job, watch: Progress = no_progress) -> None:
        self.job = job
        self._watch = watch
        self._reported_at = 0.0

    @property
    def row(self) -> JobQuerySet:
        """The job, for as long as it is this attempt's."""
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempts=self.job.attempts)

    def confirm(self, **values: Any) -> None:
        """Go on only if the job is still ours. In a transaction, it stays ours until the end."""
        if not self.row.update(heartbeat_at=timezone.now(), **values):
            raise Superseded

    def progress(self, stage: str, done: float) -> None:
        self._watch(stage, done)
        if stage != self.job.stage:
            self.job.stage = stage
            self.confirm(stage=stage, progress=done, log=logged(stage))
        elif time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self.confirm(progress=done)
            self._reported_at = time.monotonic()

    def finish(self, outcome: str) -> None:
        """Mark the job as done.

        Call this in the transaction that saves its result, so that it is saved once.
        """
        self.confirm(progress=1)
        self.end(State.DONE, outcome)

    def end(self, state: State, outcome: str) -> None:
        now = timezone.now()
        self.row.update(state=state, outcome=outcome, finished_at=now, log=logged(outcome))
