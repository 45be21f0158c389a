from django.db import transaction

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.jobs.actions import cancel, enqueue
from kcportal.jobs.execution import execute_here
from kcportal.jobs.models import Job, JobQuerySet
from kcportal.training.jobs import train_course
from recommender.methods import DEFAULT_METHOD
from recommender.model import Progress, no_progress


def trainings_of(course: Course) -> JobQuerySet:
    return Job.objects.filter(course=course, kind=train_course.name)


@transaction.atomic
def request_training(
    course: Course, user: User | None = None, method: str = DEFAULT_METHOD, seed: int = 0
) -> Job:
    """A double click starts one job."""
    course.lock()
    arguments = {"method": method, "seed": seed}
    for job in trainings_of(course).unfinished():
        if job.arguments == arguments:
            return job
    return enqueue(train_course, course, user, **arguments)


def train_now(
    course: Course, method: str = DEFAULT_METHOD, seed: int = 0, watch: Progress = no_progress
) -> Job:
    cancel(trainings_of(course), "Superseded by a training from the command line.")
    return execute_here(train_course, course, watch, method=method, seed=seed)
