"""How a course's model stands."""

from dataclasses import dataclass

from kcportal.courses.models import Course
from kcportal.evaluation.judgements import judgements_since
from kcportal.jobs.actions import jobs_of
from kcportal.jobs.models import Job
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.versions import NoModel, active_version, model_of
from kcportal.training.jobs import train_course


@dataclass(frozen=True)
class Status:
    course: Course
    version: ModelVersion | None
    held: ModelVersion | None
    job: Job | None  # the latest training
    activities: int
    changes: int  # since the active version read the course
    judgements: int  # the same
    fault: str  # why the active version cannot be used

    @property
    def is_rolled_back(self) -> bool:
        return bool(self.version and self.version.is_rollback and not self.fault)

    @property
    def is_stale(self) -> bool:
        return self.activities > 1 and bool(self.changes or self.judgements or self.fault)


def status_of(course: Course) -> Status:
    job = jobs_of(train_course, course).first()  # before its result, which it may save meanwhile
    version = active_version(course)
    fault = ""
    try:
        if version:
            model_of(version)
    except NoModel as reason:
        fault = str(reason)
    job = jobs_of(train_course, course).first()  # the one that this has just queued
    return Status(
        course,
        version,
        course.versions.filter(is_held=True).first(),
        job,
        course.activities.count(),
        changes_since(course, version),
        len(judgements_since(course, version.data_read_at)) if version else 0,
        fault,
    )


def changes_since(course: Course, version: ModelVersion | None) -> int:
    """Activities that were added, edited or deleted."""
    if not version:
        return course.activities.count()
    untouched = course.activities.filter(updated_at__lte=version.data_read_at).count()
    return max(course.activities.count(), version.activity_count) - untouched
