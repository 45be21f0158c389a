"""How a course's model stands."""

from dataclasses import dataclass

from kcportal.courses.models import Course
from kcportal.jobs.actions import jobs_of
from kcportal.jobs.models import Job
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.versions import active_version
from kcportal.training.jobs import train_course


@dataclass(frozen=True)
class Status:
    version: ModelVersion | None
    job: Job | None  # the latest training
    activities: int
    changes: int  # since the active version read the course


def status_of(course: Course) -> Status:
    version, activities = active_version(course), course.activities.count()
    changes = activities
    if version:
        untouched = course.activities.filter(updated_at__lte=version.data_read_at).count()
        changes = max(activities, version.activity_count) - untouched
    return Status(version, jobs_of(train_course, course).first(), activities, changes)
