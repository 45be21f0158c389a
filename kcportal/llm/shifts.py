"""Long work for a language model, in shifts, so that other jobs get their turn in between."""

import time
from collections.abc import Callable, Sequence
from typing import TypedDict

from django.db import transaction
from django.db.models import QuerySet

from kcportal.courses.models import Activity
from kcportal.jobs.actions import enqueue
from kcportal.jobs.registry import all_kinds
from kcportal.jobs.runs import Run
from kcportal.llm.asking import Asker

SECONDS = 300
_BATCH = 4


class Done(TypedDict, total=False):
    """What earlier shifts have done."""

    after: int  # the number of their last challenge
    asked: int
    saved: int


def work_through(
    run: Run,
    done: Done,
    asker: Asker,
    challenges: QuerySet[Activity],
    stage: str,
    work: Callable[[Sequence[Activity]], int],
    outcome: str,
) -> None:
    """Hand `work` a few challenges at a time. It saves its results, and says how many those are.

    When the shift is over, a new job goes on from there. `outcome` is filled with the sum of those
    numbers, and with how many challenges were asked about.
    """
    after, asked, saved = done.get("after", 0), done.get("asked", 0), done.get("saved", 0)
    left = challenges.select_related("topic").order_by("pk")
    whole = asked + left.filter(pk__gt=after).count()
    deadline = time.monotonic() + SECONDS
    while batch := list(left.filter(pk__gt=after)[:_BATCH]):
        run.progress(stage, min(1, asked / max(1, whole)))
        saved += work(batch)
        asked += len(batch)
        after = batch[-1].pk
        if time.monotonic() > deadline:
            break
    with transaction.atomic():
        run.finish(f"{outcome.format(saved, asked)} {asker.rejection}".strip())
        if batch:
            job = run.job
            so_far = Done(after=after, asked=asked, saved=saved)
            enqueue(all_kinds()[job.kind], job.course, job.started_by, **so_far)
