"""Apps declare their kinds of job in a `jobs` module."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Concatenate, Generic, ParamSpec

from django.utils.module_loading import autodiscover_modules

from kcportal.jobs.runs import Run

# Those of a job's function after its run. They are stored as JSON, and so are passed by name.
Arguments = ParamSpec("Arguments")


class Queue(StrEnum):
    QUICK = "quick"  # has its own workers, so that it never waits behind a training
    SLOW = "slow"


@dataclass(frozen=True)
class JobKind(Generic[Arguments]):
    name: str
    queue: Queue
    work: Callable[Concatenate[Run, Arguments], None]  # ends by calling `Run.finish`
    is_confidential: bool  # about students, so that only instructors may see it


_declared: dict[str, JobKind[...]] = {}


@cache
def all_kinds() -> dict[str, JobKind[...]]:
    """Every kind by its name. This imports most of the portal, which few commands need."""
    autodiscover_modules("jobs")
    return _declared


def kinds_in(queue: str) -> list[str]:
    return [kind.name for kind in all_kinds().values() if kind.queue == queue]


def job_kind(
    name: str, queue: Queue, *, is_confidential: bool = False
) -> Callable[[Callable[Concatenate[Run, Arguments], None]], JobKind[Arguments]]:
    def declare(work: Callable[Concatenate[Run, Arguments], None]) -> JobKind[Arguments]:
        kind = JobKind(name, queue, work, is_confidential)
        _declared[name] = kind
        return kind

    return declare
