import logging
from collections.abc import Sequence

from django.db import IntegrityError, InterfaceError, OperationalError

logger = logging.getLogger(__name__)

DATABASE_OUTAGES = (OperationalError, InterfaceError)


class Refused(Exception):
    """Something cannot be done as asked. The message is one sentence for the person who asked."""

    links: Sequence[tuple[str, str]] = ()  # addresses that help, each with its text


class Conflict(Refused):
    """Someone else changed the same thing first."""


class PastLimit(Refused):
    """The input as a whole is too much, so passing over a part of it would not help."""


def as_conflict(error: IntegrityError) -> Conflict:
    """The refusal for a broken constraint.

    Writes are checked first, so a constraint fails when another write got in between.
    """
    logger.warning("A write lost a race: %s", error)
    return Conflict("Someone else changed the same thing at that moment, so nothing was done.")
