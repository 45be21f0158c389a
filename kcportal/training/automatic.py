"""A course retrains by itself after enough edits or judgements, or if its model cannot be used."""

from datetime import timedelta

from django.dispatch import receiver
from django.utils import timezone

from kcportal.courses.models import Course
from kcportal.evaluation.judgements import judgements_since
from kcportal.history.state import course_state
from kcportal.jobs.actions import jobs_of
from kcportal.jobs.derived import basis_of, catch_up
from kcportal.jobs.models import State
from kcportal.jobs.sweeper import tidying
from kcportal.recommendations.versions import active_version, model_unusable
from kcportal.training.actions import request_training, train_now
from kcportal.training.jobs import train_course, usual_settings
from kcportal.training.status import changes_since
from recommender.extractor import model_version
from recommender.model import Progress

ENOUGH_CHANGES = 10
ENOUGH_SHARE = 0.1
ENOUGH_JUDGEMENTS = 20
QUIET_SPELL = timedelta(minutes=10)


@receiver(tidying)
def retrain_what_has_changed(**_: object) -> None:
    for course in Course.objects.all():
        if (version := active_version(course)) and version.is_outdated:
            rebuild(course)
        elif _is_due(course):
            request_training(course)


@receiver(model_unusable)
def rebuild(course: Course, watch: Progress | None = None, **_: object) -> None:
    if watch:
        train_now(course, watch=watch, **usual_settings(course))
    else:
        catch_up(
            train_course,
            course,
            basis_of(model_version(), course_state(course)),
            **usual_settings(course),
        )


def _is_due(course: Course) -> bool:
    """Whether to retrain. A rollback stands until someone retrains that course."""
    latest = course.versions.order_by("data_read_at").last()
    if course.versions.filter(is_rollback=True).exists():
        return False
    job = jobs_of(train_course, course).first()
    if not latest or (job and job.is_unfinished):
        return False
    judged_at = judgements_since(course, latest.data_read_at)
    # What failed or was cancelled is tried again only after a further edit or judgement.
    if job and job.state != State.DONE:
        is_edited = course.activities.filter(updated_at__gt=job.created_at).exists()
        if not (is_edited or max(judged_at, default=job.created_at) > job.created_at):
            return False
    # Not in the middle of someone's work, whose proposals and queue would shift.
    if len(judged_at) >= ENOUGH_JUDGEMENTS and judged_at[-1] < timezone.now() - QUIET_SPELL:
        return True
    enough_changes = max(ENOUGH_CHANGES, ENOUGH_SHARE * latest.activity_count)
    return changes_since(course, latest) >= enough_changes
