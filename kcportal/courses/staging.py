"""Hidden courses, in which large writes are prepared and large deletions finished.

Rows go there in batches, and one short transaction then moves them into the real course. So a
write is all or nothing, and still holds the database's lock only for moments.

An area belongs to the course that it is for, and is deleted with it. It also lives only as long as
the work that fills it: that renews its lease, so the area of a killed process soon expires.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone

from kcportal.common.batches import delete_in_batches
from kcportal.common.erasure import erase_deleted_rows
from kcportal.common.errors import Conflict
from kcportal.common.heartbeats import repeating
from kcportal.courses.models import Course

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # by the clock of any process
_FAR_AHEAD = datetime(3000, 1, 1, tzinfo=UTC)
_HEARTBEATS_OF_A_LEASE = 24
_TRIES = 5
_PURGED_AT_ONCE = 2_000  # activities or attempts

Result = TypeVar("Result")


def hide(course: Course, purge_at: datetime = _LONG_AGO) -> Course:
    """Hide a course. It gives up its address, and is purged from that time on."""
    course.slug = uuid.uuid4().hex
    course.purge_at = purge_at
    course.save()
    return course


def purge(course: Course) -> None:
    """Delete a hidden course with all its rows. Any other is left alone."""
    hidden = Course.with_hidden.filter(pk=course.pk, purge_at__isnull=False)
    # This waits for a write that is moving rows out, and stops any later one.
    if hidden.update(purge_at=_LONG_AGO):
        delete_in_batches(hidden)


def purge_if_small(course: Course, rows: int) -> None:
    """Purge a hidden course now.

    A large one is left to the workers, which call `purge_what_is_due`.
    """
    if rows <= _PURGED_AT_ONCE:
        purge(course)
        transaction.on_commit(erase_deleted_rows)


def purge_what_is_due() -> None:
    for course in Course.with_hidden.filter(purge_at__lte=timezone.now()):
        purge(course)
        transaction.on_commit(erase_deleted_rows)


def hidden_rows(model: type[models.Model]) -> Q:
    """The condition for the rows that would go with the hidden courses. It may be empty."""
    if model is Course:
        return Q(purge_at__isnull=False)
    condition = Q()
    for field in model._meta.fields:
        if not (
            isinstance(field, models.ForeignKey) and field.remote_field.on_delete is models.CASCADE
        ):
            continue
        parents = field.remote_field.model
        if hidden_parents := hidden_rows(parents):
            condition |= Q(**{f"{field.name}__in": parents._base_manager.filter(hidden_parents)})
    return condition


def _end_of_lease() -> datetime:
    seconds = _HEARTBEATS_OF_A_LEASE * settings.JOB_HEARTBEAT_SECONDS
    return timezone.now() + timedelta(seconds=seconds)


@contextmanager
def staging_area(owner: Course | None) -> Iterator[Course]:
    """A new hidden course. Whatever it still holds at the end is deleted.

    The transaction that moves rows out has to `lock` it first, which fails once it has expired.
    """
    # No other process can see an area that is made in a transaction, or renew its lease.
    is_private = transaction.get_connection().in_atomic_block
    area = hide(Course(owner=owner), _FAR_AHEAD if is_private else _end_of_lease())

    def renew() -> None:
        leased = Course.with_hidden.filter(pk=area.pk, purge_at__gt=timezone.now())
        leased.update(purge_at=_end_of_lease())

    try:
        with nullcontext() if is_private else repeating(renew):
            yield area
    finally:
        if not transaction.get_connection().needs_rollback:
            purge(area)


class Overtaken(Exception):
    """What a staged write rests on has changed since it was read."""


def staged_write(course: Course, stage: Callable[[Course], Callable[[], Result]]) -> Result:
    """Make a large write, all or nothing.

    `stage` fills an area, and returns the short step that moves its rows into the course. Only that
    step holds the lock. If it raises `Overtaken`, the write is staged anew.
    """
    for _ in range(_TRIES):
        with staging_area(course) as area:
            commit = stage(area)
            with suppress(Overtaken), transaction.atomic():
                course.lock()
                area.lock()
                return commit()
    raise Conflict(
        "What this import would replace kept being edited meanwhile, so nothing was imported. "
        "Try again when those edits are done."
    )
