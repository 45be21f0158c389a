from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.curriculum.models import latest_map
from kcportal.curriculum.profiles import Survey, on_the_map
from kcportal.history.state import course_state
from kcportal.jobs.actions import enqueue_once, jobs_of
from kcportal.jobs.derived import basis_of, catch_up
from kcportal.jobs.models import State
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.jobs.sweeper import tidying
from recommender.curriculum.training import default_map, paper_map
from recommender.extractor import map_version
from recommender.model import within

FEWEST_ACTIVITIES = 12
TOO_SMALL = f"A map needs at least {FEWEST_ACTIVITIES} activities."
_MAPS_KEPT = 3
_REDRAW_SHARE = 0.2


@job_kind("map", Queue.SLOW)
def draw_map(run: Run, *, seed: int = 0, paper: bool = False) -> None:
    course = run.job.course
    read_at = timezone.now()
    survey = Survey(course, progress=within(run.progress, 0, 0.5))
    if len(survey.entries) < FEWEST_ACTIVITIES:
        raise Refused(TOO_SMALL)
    columns = survey.columns()
    vectors = survey.uses(columns).astype(float)
    if paper:
        som = paper_map(vectors, seed)
    else:
        som = default_map(vectors, seed, progress=within(run.progress, 0.5, 1))
    with transaction.atomic():
        course.lock()
        run.finish("Drew a map of {} by {} cells.".format(*som.shape))
        number = latest.number + 1 if (latest := course.maps.first()) else 1
        course.maps.create(
            number=number,
            created_at=read_at,
            as_in_paper=paper,
            seed=seed,
            extractor=map_version(),
            concepts=columns,
            weights=som.weights.tolist(),
        )
        for old in course.maps.filter(as_in_paper=paper, seed=seed)[_MAPS_KEPT:]:
            old.delete()


def redraw_if_outdated(course: Course) -> None:
    if (version := latest_map(course)) and version.is_outdated:
        catch_up(draw_map, course, basis_of(map_version(), course_state(course)))


@receiver(tidying)
def draw_what_is_due(**_: object) -> None:
    """Queue the maps that are due.

    A course gets its first map unasked, and a new one once a fifth of it has changed.
    """
    for course in Course.objects.all():
        job = jobs_of(draw_map, course).first()
        size = on_the_map(course).count()
        last = job if job and job.state != State.DONE else latest_map(course)
        changed = course.activities.filter(updated_at__gt=last.created_at).count() if last else size
        if size >= FEWEST_ACTIVITIES and changed >= _REDRAW_SHARE * size:
            enqueue_once(draw_map, course, None)
        elif size >= FEWEST_ACTIVITIES:
            redraw_if_outdated(course)
