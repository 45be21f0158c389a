"""What a person may do with an upload between reading it and importing it."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import listed
from kcportal.courses.holds import HOLDS, Hold
from kcportal.courses.models import Kind
from kcportal.exchange.checkup import ONE_TOPIC, Concern, Remedy
from kcportal.exchange.choices import Choices
from kcportal.exchange.jobs import import_upload, preview_upload
from kcportal.exchange.models import PreviewRow, Status
from kcportal.jobs.models import Job
from kcportal.uploads.actions import start
from kcportal.uploads.models import Upload


def counts_of(upload: Upload) -> dict[str, int]:
    found = dict(upload.rows.order_by().values_list("status").annotate(Count("pk")))
    return {status: found.get(status, 0) for status in Status.values}


def holds_of(upload: Upload) -> list[tuple[Hold, int]]:
    """Each reason for which rows would be held, with their number."""
    sizes = upload.rows.exclude(hold="").order_by("hold").values_list("hold").annotate(Count("pk"))
    return [(Hold(hold), size) for hold, size in sizes]


def rows_under(upload: Upload, tab: str) -> QuerySet[PreviewRow]:
    """The rows of one status, those that are held for one reason, or those with one symptom."""
    if tab in Status.values:
        return upload.rows.filter(status=tab)
    if tab == ONE_TOPIC:
        return upload.rows.exclude(status=Status.SKIPPED)
    return upload.rows.filter(hold=tab) if tab in HOLDS else upload.rows.filter(symptom=tab or "-")


def concerns_of(upload: Upload) -> dict[str, Concern]:
    return {each["symptom"]: Concern(**each) for each in upload.findings.get("concerns", [])}


def mend(upload: Upload, symptom: str, choices: Choices) -> None:
    """Add a concern's remedy to the choices."""
    if not (concern := concerns_of(upload).get(symptom)):
        raise Conflict("That has been dealt with already.")
    rows = rows_under(upload, symptom)
    handles = rows.exclude(handle="").values_list("handle", flat=True)
    match concern.remedy:
        case Remedy.BRING_BACK:
            choices.bring_back(handles)
        case Remedy.LEAVE_OUT:
            choices.leave_out(handles)
        case Remedy.DROP_CODE:
            choices.unsolved = sorted({*choices.unsolved, *handles})
        case Remedy.TOPICS_FROM_SECTIONS:
            choices.are_sections_topics = True


def read_again(
    upload: Upload, user: User, columns: dict[str, Any] | None, choices: Choices
) -> None:
    upload.options["choices"] = asdict(choices)
    if columns is not None:
        upload.options["columns"] = columns
    start(preview_upload, upload, user)


@transaction.atomic
def fix(
    upload: Upload, rows: QuerySet[PreviewRow], file_wins: bool | None = None, **fixes: Any
) -> None:
    """Set the topic or the kind of some rows, release them, or answer their conflicts."""
    if upload.is_busy:
        raise Conflict("This upload is being worked on. Try again in a moment.")
    chosen = list(rows.exclude(status=Status.SKIPPED))
    if fixes.get("kind") == Kind.EXAMPLE and (
        unsolved := [r.title for r in chosen if not r.has_code]
    ):
        raise Refused(f"An example needs code, and there is none in {listed(unsolved)}.")
    for row in chosen:
        row.fixes |= fixes
        if "kind" in fixes and row.hold == Hold.KIND:
            row.fixes["hold"] = ""
        row.hold = row.fixes.get("hold", row.hold)
        row.file_wins = row.file_wins if file_wins is None else file_wins
    PreviewRow.objects.bulk_update(chosen, ["fixes", "file_wins", "hold"], 200)


def confirm(upload: Upload, user: User) -> Job:
    if not upload.is_busy and not upload.rows.exclude(status=Status.SKIPPED).exists():
        raise Refused("This upload holds no activities.")
    return start(import_upload, upload, user)
