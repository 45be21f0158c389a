from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile as Received
from django.db import transaction
from django.db.models import QuerySet

from kcportal.accounts.models import User
from kcportal.common.erasure import erase_deleted_rows
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import one_line
from kcportal.courses.models import Course
from kcportal.jobs.actions import enqueue, jobs_of
from kcportal.jobs.models import Job, State
from kcportal.jobs.registry import JobKind
from kcportal.uploads.files import File, from_bytes
from kcportal.uploads.models import Purpose, Upload, UploadedFile

MAX_UPLOADS_PER_USER = 5
UPLOAD_LIFE = timedelta(days=1)


@transaction.atomic
def store_upload(
    course: Course,
    user: User,
    purpose: Purpose,
    reader: JobKind[...],
    files: Sequence["Received[bytes]"],
    paths: Sequence[str] = (),
    **options: str,
) -> Upload:
    """Keep the files and set `reader` to work on them, or do neither.

    `paths` places each file in its folder, which a browser does not say by itself.
    """
    size = sum(file.size or 0 for file in files)
    names = [one_line(name) for name in paths or [file.name or "" for file in files]]
    if not files or len(names) != len(files):
        raise Refused("Choose a file or a folder first.")
    if size > settings.MAX_UPLOAD_BYTES:
        raise Refused(f"An upload may be {settings.MAX_UPLOAD_BYTES >> 20} MB at most.")
    User.objects.select_for_update().get(pk=user.pk)
    own = user.uploads.filter(course__in=Course.objects.all())
    if own.count() >= MAX_UPLOADS_PER_USER:
        error = Refused(
            f"You have {MAX_UPLOADS_PER_USER} uploads waiting. Confirm or discard one first."
        )
        error.links = [(each.get_absolute_url(), each.name) for each in own]
        raise error
    name = names[0].split("/")[0][:150] + ("" if paths or len(names) == 1 else " and others")
    upload = course.uploads.create(
        user=user, purpose=purpose, name=name, size=size, options=options
    )
    UploadedFile.objects.bulk_create(
        UploadedFile(upload=upload, path=path, data=file.read())
        for path, file in zip(names, files, strict=True)
    )
    start(reader, upload, user)
    return upload


@transaction.atomic
def start(kind: JobKind[...], upload: Upload, user: User) -> Job:
    """Queue a job on an upload. One job at a time works on an upload."""
    upload.course.lock()
    current = Upload.objects.filter(pk=upload.pk).first()
    if not current or current.is_busy:
        raise Conflict("This upload is being worked on already.")
    upload.job = enqueue(kind, upload.course, user, upload=upload.pk)
    upload.save(update_fields=["job", "options"])
    return upload.job


def upload_numbered(pk: int) -> Upload:
    if not (upload := Upload.objects.filter(pk=pk).first()):
        raise Refused("The upload was discarded.")
    return upload


def files_of(upload: Upload) -> list[File]:
    return from_bytes((file.path, bytes(file.data)) for file in upload.files.order_by("pk"))


@transaction.atomic
def discard(upload: Upload) -> None:
    upload.course.lock()
    jobs_on(upload).delete()  # their messages may quote it. One that is running stops.
    delete_upload(upload)


def delete_upload(upload: Upload) -> None:
    upload.delete()
    transaction.on_commit(erase_deleted_rows)


def jobs_on(upload: Upload) -> QuerySet[Job]:
    return upload.course.jobs.filter(arguments__upload=upload.pk)


def outcome_of(kind: JobKind[...], course: Course, upload: int) -> str | None:
    """How an upload was imported, for a page that finds it gone."""
    done = jobs_of(kind, course).filter(state=State.DONE, arguments__upload=upload)
    return done.values_list("outcome", flat=True).first()


def waiting(course: Course, purpose: Purpose) -> QuerySet[Upload]:
    """The unconfirmed uploads, read together with their jobs so that the two agree."""
    return course.uploads.filter(purpose=purpose).select_related("job")
