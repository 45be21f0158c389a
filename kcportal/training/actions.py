from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.jobs.actions import cancel, enqueue_once, jobs_of
from kcportal.jobs.execution import execute_here
from kcportal.jobs.models import Job
from kcportal.training.jobs import train_course
from recommender.methods import DEFAULT_METHOD
from recommender.model import Progress, no_progress


def request_training(
    course: Course, user: User | None = None, method: str = DEFAULT_METHOD, seed: int = 0
) -> Job:
    return enqueue_once(train_course, course, user, method=method, seed=seed)


def train_now(
    course: Course, method: str = DEFAULT_METHOD, seed: int = 0, watch: Progress = no_progress
) -> Job:
    cancel(jobs_of(train_course, course), "Superseded by a training from the command line.")
    return execute_here(train_course, course, watch, method=method, seed=seed)
