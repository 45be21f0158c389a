"""Large writes that do not keep others waiting. SQLite has one write lock for all courses."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, connections, models, transaction

_BATCH = 200
_SECONDS_TO_HOLD = 0.3
_SECONDS_TO_YIELD = 0.11  # a writer that waits for SQLite tries again every 0.1 s

Item = TypeVar("Item")


def write_in_batches(items: Iterable[Item], write: Callable[[list[Item]], object]) -> None:
    """Call `write` on batches, in short transactions.

    `courses.staging` makes that all or nothing.
    """
    remaining = iter(items)
    batch = list(islice(remaining, _BATCH))
    while batch:
        start = time.monotonic()
        with transaction.atomic():
            while batch and time.monotonic() - start < _SECONDS_TO_HOLD:
                write(batch)
                batch = list(islice(remaining, _BATCH))
        holds_everyone = connection.vendor == "sqlite" and not connection.in_atomic_block
        if holds_everyone and time.monotonic() - start > _SECONDS_TO_YIELD:
            time.sleep(_SECONDS_TO_YIELD)


def create_in_batches(rows: Iterable[models.Model]) -> None:
    """Insert rows of one model, in short transactions."""
    write_in_batches(rows, lambda batch: type(batch[0])._base_manager.bulk_create(batch))


def delete_in_batches(rows: models.QuerySet[Any]) -> None:
    """Delete rows and all that depends on them.

    What hangs on them goes first, the largest table first, so that no cascade is long.
    """
    if not (pks := list(rows.order_by().values_list("pk", flat=True))):
        return
    for dependents in sorted(_dependents_of(rows), key=lambda each: -each.count()):
        delete_in_batches(dependents)
    write_in_batches(pks, lambda batch: rows.model._base_manager.filter(pk__in=batch).delete())


def _dependents_of(rows: models.QuerySet[Any]) -> Iterator[models.QuerySet[Any]]:
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.CASCADE:
            table: Any = link.related_model
            yield table._base_manager.filter(**{f"{link.field.name}__in": rows})


def prepared_update(model: type[models.Model], rows: Sequence[models.Model]) -> Callable[[], None]:
    """A step that saves these rows. Django's share of that work, which is most, is done now."""
    database = connections["default"]
    fields = [field for field in model._meta.fields if not field.primary_key]
    columns = ", ".join(f"{database.ops.quote_name(str(field.column))} = %s" for field in fields)
    statement = f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s"
    values = [
        [
            *(field.get_db_prep_save(field.value_from_object(row), database) for field in fields),
            row.pk,
        ]
        for row in rows
    ]

    def update() -> None:
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.executemany(statement, values)

    return update


@contextmanager
def read_snapshot() -> Iterator[None]:
    """A view of the database that later writes neither change nor wait for."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        is_sqlite = connection.vendor == "sqlite"
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
