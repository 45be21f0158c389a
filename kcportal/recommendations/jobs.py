from django.db import transaction
from django.dispatch import receiver

from kcportal.courses.models import Course
from kcportal.courses.signals import activities_changed
from kcportal.jobs.actions import enqueue
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.recommendations.vectors import BATCH, lacking_vectors, refresh_vectors
from kcportal.recommendations.versions import active_version, require_version


@job_kind("vectors", Queue.QUICK)
def update_vectors(run: Run) -> None:
    """Compute one batch and queue the rest, so that a large import does not hold the queue."""
    course = run.job.course
    count = refresh_vectors(require_version(course), run.progress, most=BATCH)
    with transaction.atomic():
        course.lock()
        run.finish(f"Vectors computed: {count}.")
        request_vectors(course)


@receiver(activities_changed)
def request_vectors(course: Course, **_: object) -> None:
    version = active_version(course)
    if not version or version.is_outdated:
        return
    if lacking_vectors(version).order_by("-updated_at").values("pk")[:1]:  # finds an edit at once
        enqueue(update_vectors, course, None)
