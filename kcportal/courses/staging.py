"""Hidden courses, in which large writes are prepared and large deletions finished.

Rows go there in batches, and one short transaction then moves them into the real course. So a
write is all or nothing, and still holds the database's lock only for moments.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from kcportal.common.batches import delete_in_batches
from kcportal.common.erasure import erase_deleted_rows
from kcportal.courses.models import Course

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # by the clock of any process
_LIFE = timedelta(days=1)  # of an area whose process was killed
_TRIES_WITHOUT_THE_LOCK = 2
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
    delete_in_batches(Course.with_hidden.filter(pk=course.pk, purge_at__isnull=False))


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


@contextmanager
def staging_area() -> Iterator[Course]:
    """A new hidden course. Whatever it still holds at the end is deleted."""
    area = hide(Course(), timezone.now() + _LIFE)
    try:
        yield area
    finally:
        if not transaction.get_connection().needs_rollback:
            purge(area)


def staged_write(
    course: Course,
    stage: Callable[[Course], Callable[[], Result]],
    state: Callable[[], object],
) -> Result:
    """Make a large write, all or nothing.

    `stage` fills an area, and returns the short step that moves its rows into the course. That step
    runs only if `state` is as it was before staging. A course that keeps changing is locked for the
    whole of a last try.
    """
    for _ in range(_TRIES_WITHOUT_THE_LOCK):
        seen = state()
        with staging_area() as area:
            commit = stage(area)
            with transaction.atomic():
                course.lock()
                if state() == seen:
                    return commit()
    with transaction.atomic(), staging_area() as area:
        course.lock()
        return stage(area)()
