from django.db import transaction
from django.utils import timezone
from threadpoolctl import threadpool_limits

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.jobs.actions import enqueue, enqueue_once
from kcportal.jobs.models import Job
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.learning.actions import DEFAULT_NAME, save_submissions
from kcportal.learning.first_attempts import first_attempts
from kcportal.learning.models import Analysis, DataSet
from kcportal.learning.reading import read_submissions
from kcportal.uploads.actions import files_of, upload_of


@job_kind("preview submissions", Queue.QUICK)
def preview_submissions(run: Run) -> None:
    upload = upload_of(run)
    run.progress("Reading the files", 0.2)
    upload.findings = read_submissions(files_of(upload), upload.options.get("dates", "")).summary()
    with transaction.atomic():
        run.finish(f"Read {upload.findings['attempts']:,} attempts.")
        upload.save(update_fields=["findings"])


@job_kind("import submissions", Queue.QUICK)
def import_submissions(run: Run) -> None:
    upload, course = upload_of(run), run.job.course
    run.progress("Reading the files", 0.1)
    found = read_submissions(files_of(upload), upload.options.get("dates", ""))
    run.progress("Saving the attempts", 0.5)
    with transaction.atomic():
        course.lock()
        run.confirm()
        data_set, summary = save_submissions(
            course, upload.options.get("name", DEFAULT_NAME), found
        )
        upload.delete()
        if data_set.attempts.exists():
            enqueue(analyse_data_set, course, data_set=data_set.pk)
        run.finish(f"Imported {summary}.")


@job_kind("find KCs", Queue.SLOW)
def analyse_data_set(run: Run) -> None:
    # The web process imports this module too, and must not load torch.
    from kcportal.learning.analysis import analyse

    given, read_at = run.job.arguments, timezone.now()
    if not (data_set := DataSet.objects.filter(pk=given["data_set"]).first()):
        raise Refused("The data set was deleted.")
    run.progress("Finding the first attempts", 0)
    firsts = first_attempts(
        data_set, given.get("drop_short", False), given.get("drop_sudden", False)
    )
    with threadpool_limits(1):  # these fits are too small to gain from more, and lose a lot
        report, values = analyse(data_set, firsts, given.get("seed", 0), run.progress)
    with transaction.atomic():
        run.job.course.lock()
        run.finish(f"Analysed {report['first_attempts']:,} first attempts.")
        stored = {"read_at": read_at, "report": report, "values": values}
        Analysis.objects.update_or_create(stored, data_set=data_set)


def request_analysis(data_set: DataSet, user: User | None, **settings: object) -> Job:
    return enqueue_once(analyse_data_set, data_set.course, user, data_set=data_set.pk, **settings)
