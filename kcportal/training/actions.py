from typing import Any

from django.db import transaction

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.jobs.actions import cancel, enqueue_once, jobs_of
from kcportal.jobs.execution import execute_here
from kcportal.jobs.models import Job
from kcportal.recommendations.jobs import request_vectors
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.versions import activate, model_of
from kcportal.training.jobs import train_course, usual_settings
from kcportal.training.status import status_of
from recommender.methods import DEFAULT_METHOD
from recommender.model import Progress, no_progress


def request_training(course: Course, user: User | None = None, **settings: Any) -> Job:
    """Queue a training, with the active version's method and seed unless `settings` name others."""
    chosen: dict[str, Any] = {**usual_settings(course), **settings}
    return enqueue_once(train_course, course, user, **chosen)


def train_now(
    course: Course, method: str = DEFAULT_METHOD, seed: int = 0, watch: Progress = no_progress
) -> Job:
    cancel(jobs_of(train_course, course), "Superseded by a training from the command line.")
    return execute_here(train_course, course, watch, method=method, seed=seed, force=True)


@transaction.atomic
def switch_to(version: ModelVersion) -> None:
    """Roll back, or let a held version through."""
    model_of(version)
    activate(version)
    versions = version.course.versions
    is_rollback = versions.filter(number__gt=version.number).exists()
    versions.filter(pk=version.pk).update(is_rollback=is_rollback)
    request_vectors(version.course)


def dismiss(version: ModelVersion) -> None:
    ModelVersion.objects.filter(pk=version.pk).update(is_held=False)


def retrain_stale_courses(user: User) -> tuple[list[Course], list[Course]]:
    """The courses whose training was queued, and the stale ones that stay rolled back."""
    stale = [status for status in map(status_of, Course.objects.all()) if status.is_stale]
    queued = [status.course for status in stale if not status.is_rolled_back]
    for course in queued:
        request_training(course, user)
    return queued, [status.course for status in stale if status.is_rolled_back]
