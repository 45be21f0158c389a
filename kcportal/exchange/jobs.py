"""An upload is read into a preview by one job, and imported from that preview by another."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction

from kcportal.common.batches import create_in_batches
from kcportal.common.erasure import erase_deleted_rows
from kcportal.common.errors import Refused
from kcportal.common.text import counted, storable
from kcportal.courses.models import Activity, Course
from kcportal.courses.staging import staging_area
from kcportal.exchange.checkup import check_up, symptom_of
from kcportal.exchange.choices import Choices, places_of, read_as_chosen
from kcportal.exchange.copying import copy_course
from kcportal.exchange.formats.columns import NAMES, Columns, signature
from kcportal.exchange.formats.items import KeyFrom
from kcportal.exchange.importing import carry_out
from kcportal.exchange.merging import Step, plan, value_of
from kcportal.exchange.models import PreviewRow, Status
from kcportal.exchange.records import Reading, Record
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.recommendations.versions import active_version
from kcportal.training.actions import request_training
from kcportal.uploads.actions import files_of, upload_numbered
from kcportal.uploads.models import Upload


@job_kind("preview", Queue.QUICK)
def preview_upload(run: Run, *, upload: int) -> None:
    uploaded = upload_numbered(upload)
    columns = Columns(uploaded.options.get("columns", {}))
    choices = Choices.of(uploaded.course, uploaded.options)
    choices.site = uploaded.options.pop("site", choices.site)
    reading = read_as_chosen(files_of(uploaded), uploaded.course, choices, columns, run.progress)
    steps = plan(uploaded.course, reading.records)
    rows = [_row(record, step) for record, step in zip(reading.records, steps, strict=True)]
    rows += [
        PreviewRow(
            status=Status.SKIPPED, source=source, remark=reason, handle=handle, symptom=symptom
        )
        for source, reason, handle, symptom in reading.skipped
    ]
    _keep_fixes(uploaded, rows)
    with staging_area(uploaded.course) as area:
        fresh = area.uploads.create(user=uploaded.user, purpose=uploaded.purpose, size=0)
        stale = area.uploads.create(user=uploaded.user, purpose=uploaded.purpose, size=0)
        for row in rows:
            row.upload = fresh
        create_in_batches(rows)
        with transaction.atomic():
            area.lock()
            run.finish(f"Read {counted(len(reading.records), 'activity')}.")
            uploaded.rows.update(upload=stale)
            fresh.rows.update(upload=uploaded)
            uploaded.findings = _findings(reading, rows, columns)
            uploaded.options["choices"] = asdict(choices)
            uploaded.save(update_fields=["findings", "options"])


def _findings(reading: Reading, rows: Sequence[PreviewRow], columns: Columns) -> dict[str, Any]:
    # Tables beside a book or beside programs are data, and need no mapping.
    has_no_rows = {record.key_from for record in reading.records} == {KeyFrom.PATH}
    offered = dict.fromkeys([*list(columns.seen)[:100], *columns.used.values()])
    places = {place for row in rows if row.record for place in places_of(row.source)}
    return {
        "columns": [] if has_no_rows else [storable(column) for column in offered],
        "is_guessed": columns.is_guessed,
        "takes_a_site": any(record.key_from == KeyFrom.PATH for record in reading.records),
        "concerns": [concern._asdict() for concern in check_up(reading)][:20],
        "places": sorted(places)[:2000],
        "mapping": {name: storable(column) for name, column in columns.used.items()},
    }


def _keep_fixes(upload: Upload, rows: Sequence[PreviewRow]) -> None:
    """Carry over what the person set in the preview that these rows replace."""
    earlier = {row.source: row for row in upload.rows.exclude(fixes={}, file_wins=False)}
    for row in rows:
        if (old := earlier.get(row.source)) and row.record:
            row.fixes = old.fixes
            row.hold = old.fixes.get("hold", row.hold)
            row.file_wins = old.file_wins and old.conflicts == row.conflicts


def _row(as_read: Record, step: Step) -> PreviewRow:
    def outcome(name: str) -> str:
        return str(step.taken.get(name, value_of(step.activity or Activity(), name)))

    changes = [f"New {', '.join(step.taken)}."] if step.activity and step.taken else []
    has_code = bool(step.record.values["code"] or (step.activity and step.activity.code))
    if not has_code:
        changes.append("No solution yet.")
    return PreviewRow(
        status=step.status,
        source=step.record.source,
        title=outcome("title") or step.record.key,
        kind=outcome("kind"),
        topic=outcome("topic"),
        hold=outcome("hold"),
        remark=" ".join(changes + step.record.warnings),
        handle=as_read.handle,
        symptom=symptom_of(as_read),
        has_code=has_code,
        record=asdict(as_read),
        replaced={
            name: [old, step.taken[name]]
            for name in ("title", "statement", "code", "starter")
            if step.activity and name in step.taken and (old := value_of(step.activity, name))
        },
        conflicts=step.conflicts,
    )


@job_kind("import", Queue.QUICK)
def import_upload(run: Run, *, upload: int) -> None:
    uploaded = upload_numbered(upload)
    course = run.job.course
    run.progress("Saving the activities", 0.2)
    rows = list(uploaded.rows.exclude(status=Status.SKIPPED))

    def plan_as_shown() -> list[Step]:
        steps = plan(course, [Record(**row.record) for row in rows if row.record])
        for row, step in zip(rows, steps, strict=True):
            # An answer holds only for the conflict that was shown.
            if step.conflicts == row.conflicts:
                if row.file_wins:
                    step.let_file_win()
                step.conflicts = {}
            step.taken |= row.fixes
        return steps

    def conclude(summary: str, area: Course) -> None:
        run.finish(f"Imported: {summary}.")
        _remember_choices(uploaded)
        Upload.objects.filter(pk=uploaded.pk).update(course=area)  # and so it is deleted
        if not active_version(course) and course.activities.count() > 1:
            request_training(course)

    carry_out(course, plan_as_shown, run.job.started_by, conclude, files_of(uploaded))
    transaction.on_commit(erase_deleted_rows)


@job_kind("copy", Queue.QUICK)
def copy_for_next_term(run: Run, *, title: str) -> None:
    if not (user := run.job.started_by):
        raise Refused("The account that asked for the copy is gone.")

    def conclude(copy: Course) -> None:
        run.confirm(arguments=run.job.arguments | {"copy": copy.pk})
        run.finish(f"Copied it as “{copy}”.")

    copy_course(run.job.course, title, user, run.progress, conclude)


def _remember_choices(upload: Upload) -> None:
    choices = Choices.of(upload.course, upload.options)
    if mapping := upload.options.get("columns"):
        columns = {name: column for name, column in mapping.items() if name in NAMES}
        choices.columns[signature(upload.findings["columns"])] = columns
    # What was brought back from deletion is an activity again, and may be deleted again.
    deleted = Activity.with_deleted.filter(course=upload.course, is_deleted=True)
    keys = set(deleted.values_list("key", flat=True))
    choices.back = [each for each in choices.back if each.rpartition(": ")[2] not in keys]
    choices.remember(upload.course)
