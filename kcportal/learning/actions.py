"""Writes to data sets."""

from collections.abc import Callable

from django.db import transaction

from kcportal.common.batches import create_in_batches
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import counted
from kcportal.courses.models import Course
from kcportal.courses.staging import Overtaken, hide, purge_if_small, staged_write
from kcportal.learning.lending import lend_attempts
from kcportal.learning.models import Attempt, DataSet, Problem
from kcportal.learning.reading import Submissions
from kcportal.learning.storing import compare_attempts

DEFAULT_NAME = "Submissions"


Saved = tuple[DataSet, str]  # with a summary


def save_submissions(
    course: Course, name: str, found: Submissions, conclude: Callable[[Saved], None] | None = None
) -> Saved:
    """Add a log to a data set.

    Rows that the data set has already add nothing. `conclude` runs in the same transaction.
    """
    if not (found.events or found.expert_tags):
        causes = [f" {each['file']}: {each['reason']}" for each in found.left_out[:1]]
        raise Refused(
            f"No attempts were found.{''.join(causes) or ' There is no table with rows.'}"
        )
    namesakes = course.data_sets.filter(name=name)

    def stage(area: Course) -> Callable[[], Saved]:
        seen = list(namesakes.values_list("pk", "changed_at"))
        data_set = namesakes.first() or area.data_sets.create(name=name)
        if data_set.is_simulated:
            raise Refused(f"“{name}” is simulated. Give real submissions another name.")
        if not (found.events or data_set.attempts.exists()):
            raise Refused(
                f"“{name}” has no attempts for this Q-matrix. Name a data set that has some."
            )
        # A new data set moves in whole. Otherwise its new rows do.
        holder = area.data_sets.get_or_create(name=name)[0]
        problems = _stage_problems(course, data_set, holder, found)
        fresh, regraded = compare_attempts(course, data_set, found, problems)
        for attempt in fresh:
            attempt.data_set = holder
        create_in_batches(fresh)

        def commit_if_unchanged() -> Saved:
            if list(namesakes.values_list("pk", "changed_at")) != seen:
                raise Overtaken
            return commit(data_set, holder, len(fresh), regraded)

        return commit_if_unchanged

    def commit(data_set: DataSet, holder: DataSet, added: int, regraded: list[Attempt]) -> Saved:
        if holder != data_set:
            holder.problems.update(data_set=data_set)
            holder.attempts.update(data_set=data_set)
        Attempt.objects.bulk_update(regraded, ["is_correct", "fingerprint"], 500)
        tags = data_set.expert_tags | found.expert_tags
        if added or regraded or tags != data_set.expert_tags:
            data_set.course = course
            data_set.expert_tags = tags
            data_set.order_is_assumed |= found.order_is_assumed
            data_set.save(update_fields=["course", "expert_tags", "order_is_assumed", "changed_at"])
        known = len(found.events) - added - len(regraded)
        summary = f"{counted(added, 'new attempt')}, {known:,} known already"
        if regraded:
            summary += f", {len(regraded):,} regraded"
        if conclude:
            conclude((data_set, summary))
        return data_set, summary

    return staged_write(course, stage)


def _stage_problems(
    course: Course, data_set: DataSet, holder: DataSet, found: Submissions
) -> dict[str, int]:
    """The number of each problem, by its key."""
    activities = dict(course.activities.values_list("key", "pk"))
    known = dict(data_set.problems.values_list("key", "pk"))
    keys = dict.fromkeys(event.problem for event in found.events if event.problem not in known)
    fresh = [Problem(data_set=holder, key=key, activity_id=activities.get(key)) for key in keys]
    create_in_batches(fresh)
    return known | {problem.key: problem.pk for problem in fresh}


@transaction.atomic
def link_problems(data_set: DataSet, links: Edit) -> None:
    """Link problems to activities.

    Each problem's number maps to the id of an activity, or to nothing.
    """
    data_set.course.lock()
    activities = dict(data_set.course.activities.values_list("key", "pk"))
    for problem in data_set.problems.filter(pk__in=links.changes).select_related("activity"):
        key = links.changes[str(problem.pk)]
        seen = links.seen.get(str(problem.pk))
        if key and key not in activities:
            raise Refused(f"“{problem.key}”: this course has no activity with the id “{key}”.")
        if seen is not None and problem.linked_key not in (seen, key):
            raise Conflict(f"Someone else has just linked “{problem.key}”, so nothing was saved.")
        data_set.problems.filter(pk=problem.pk).update(
            activity=activities.get(key), is_linked_by_hand=True
        )
    lend_attempts(data_set.course)


@transaction.atomic
def set_in_handout(data_set: DataSet, lesson: str, is_wanted: bool) -> None:
    data_set.course.lock()
    stored = DataSet.objects.filter(pk=data_set.pk)
    others = set(stored.get().not_in_handout) - {lesson}
    stored.update(not_in_handout=sorted(others if is_wanted else others | {lesson}))


def delete_data_set(data_set: DataSet) -> None:
    """Delete a data set with its attempts, its jobs and all that was derived from them."""
    with transaction.atomic():
        data_set.course.lock()
        data_set.course.jobs.filter(arguments__data_set=data_set.pk).delete()
        hidden = hide(Course(owner=data_set.course))
        DataSet.objects.filter(pk=data_set.pk).update(course=hidden)
        lend_attempts(data_set.course)
    purge_if_small(hidden, data_set.attempts.count())
