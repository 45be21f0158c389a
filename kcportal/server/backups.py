"""The whole portal as one zip: a JSONL file for each table, and the migrations that they fit.

A backup is restored into the schema of its own day and then migrated, so it opens in any later
release, and on either database.
"""

import json
import os
import shutil
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO, Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from kcportal.common.batches import read_snapshot
from kcportal.common.errors import Refused
from kcportal.courses.staging import hidden_rows

FORMAT_VERSION = 1
# What is only passing through. An upload may still hold students' real ids.
_LEFT_OUT = {
    "common.sentform",
    "uploads.upload",
    "uploads.uploadedfile",
    "exchange.previewrow",
    "jobs.queueheartbeat",
    "lms.nonce",
    "lms.visit",
}


def _our_apps() -> set[str]:
    """The apps to back up.

    django-lti's tables hold the platforms' registrations and the portal's keys.
    """
    configs = apps.get_app_configs()
    return {"lti_tool", *(app.label for app in configs if app.name.startswith("kcportal."))}


def back_up(path: Path) -> None:
    """Write a backup. The file appears whole or not at all, and only its owner may read it."""
    leaves = MigrationExecutor(connection).loader.graph.leaf_nodes()
    ours = [model for model in apps.get_models() if model._meta.app_label in _our_apps()]
    tables = {m._meta.label_lower: m for m in ours if m._meta.label_lower not in _LEFT_OUT}
    manifest = {"format": FORMAT_VERSION, "migrations": leaves, "tables": list(tables)}
    # The draft has no name, so that nothing remains of it however this process ends.
    with TemporaryFile(dir=path.parent) as draft:
        with read_snapshot(), zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("manifest.json", json.dumps(manifest))
            for label, model in tables.items():
                with archive.open(f"{label}.jsonl", "w", force_zip64=True) as out:
                    rows = model._base_manager.exclude(hidden_rows(model))  # deleted, or pending
                    for row in rows.order_by("pk").iterator(100):
                        out.write(json.dumps(_plain(row)).encode() + b"\n")
        _publish(draft, path)


def _publish(draft: IO[bytes], path: Path) -> None:
    draft.seek(0)
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}-") as named:
        shutil.copyfileobj(draft, named)
        named.flush()
        os.fsync(named.fileno())
        os.link(named.name, path)


def _plain(row: models.Model) -> dict[str, Any]:
    return {
        field.attname: None if field.value_from_object(row) is None else field.value_to_string(row)
        for field in row._meta.fields
    }


def restore(path: Path) -> None:
    tables = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for table in {"accounts_user", "courses_course"} & set(tables):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise Refused(
                    "This portal has data. Restore into an empty database or data folder."
                )
    try:
        with zipfile.ZipFile(path) as archive:
            _restore_from(archive)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise Refused(f"{path} is not a backup, or it is damaged. Nothing was restored.") from error
    call_command("migrate", verbosity=0, keep_copy=False)


def _restore_from(archive: zipfile.ZipFile) -> None:
    manifest = json.loads(archive.read("manifest.json"))
    executor = MigrationExecutor(connection)
    leaves = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] != FORMAT_VERSION or not executor.loader.graph.nodes.keys() >= set(
        leaves
    ):
        raise Refused("This backup is from a later release; upgrade first.")
    executor.migrate(leaves)
    then = executor.loader.project_state(leaves).apps
    tables = [then.get_model(label) for label in manifest["tables"]]
    with transaction.atomic():
        for model in tables:
            fields = {field.attname: field for field in model._meta.fields}
            for field in fields.values():
                field.auto_now = field.auto_now_add = False
            with archive.open(f"{model._meta.label_lower}.jsonl") as lines:
                while batch := [json.loads(line) for line in islice(lines, 200)]:
                    model._default_manager.bulk_create(
                        model(
                            **{
                                n: v if v is None else fields[n].to_python(v)
                                for n, v in row.items()
                            }
                        )
                        for row in batch
                    )
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
