import logging

from django.db import IntegrityError, InterfaceError, OperationalError

from kcportal.common.errors import Conflict

logger = logging.getLogger(__name__)

DATABASE_OUTAGES = (OperationalError, InterfaceError)


def as_conflict(error: IntegrityError) -> Conflict:
    """The refusal for a broken constraint.

    Writes are checked first, so a constraint fails when another write got in between.
    """
    logger.warning("A write lost a race: %s", error)
    return Conflict("Someone else changed the same thing at that moment, so nothing was done.")
