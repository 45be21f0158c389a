"""The database's format version is the set of migrations that it has had."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from kcportal.common.errors import Refused


def is_up_to_date() -> bool:
    """Whether every migration has been applied.

    Raises `Refused` for a database that a later release has changed.
    """
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise Refused(
            f"The database is from a later release ({'.'.join(unknown[0])}); upgrade first."
        )
    return not executor.migration_plan(loader.graph.leaf_nodes())
