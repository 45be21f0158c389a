from typing import Any

from django.db import transaction
from threadpoolctl import threadpool_limits

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.common.text import counted
from kcportal.jobs.actions import enqueue, enqueue_once, jobs_of
from kcportal.jobs.derived import catch_up
from kcportal.jobs.models import Job
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.learning.actions import DEFAULT_NAME, Saved, save_submissions
from kcportal.learning.diagnosis import diagnose, mistakes_basis
from kcportal.learning.first_attempts import first_attempts
from kcportal.learning.freshness import analysis_basis
from kcportal.learning.models import Analysis, DataSet
from kcportal.learning.reading import Submissions, read_submissions
from kcportal.uploads.actions import delete_upload, files_of, jobs_on, upload_numbered
from kcportal.uploads.models import Upload
from recommender.model import within


@job_kind("preview submissions", Queue.QUICK, is_confidential=True)
def preview_submissions(run: Run, *, upload: int) -> None:
    uploaded = upload_numbered(upload)
    run.progress("Reading the files", 0.2)
    uploaded.findings = _read(uploaded).summary()
    with transaction.atomic():
        run.finish(f"Read {counted(uploaded.findings['attempts'], 'attempt')}.")
        uploaded.save(update_fields=["findings"])


@job_kind("import submissions", Queue.QUICK, is_confidential=True)
def import_submissions(run: Run, *, upload: int) -> None:
    uploaded = upload_numbered(upload)
    course = run.job.course
    run.progress("Reading the files", 0.1)
    found = _read(uploaded)
    run.progress("Saving the attempts", 0.5)

    def conclude(saved: Saved) -> None:
        data_set, summary = saved
        # These jobs now belong to the data set, and go when it does.
        jobs_on(uploaded).update(arguments={"upload": uploaded.pk, "data_set": data_set.pk})
        delete_upload(uploaded)
        if data_set.attempts.exists():
            enqueue(find_mistakes, course, None, data_set=data_set.pk)
        run.finish(f"Imported {summary}.")

    save_submissions(course, uploaded.options.get("name", DEFAULT_NAME), found, conclude)


def _read(upload: Upload) -> Submissions:
    chosen = {name: value for name, value in upload.options.items() if name != "name"}
    return read_submissions(files_of(upload), **chosen)


def _data_set_numbered(pk: int) -> DataSet:
    if not (data_set := DataSet.objects.filter(pk=pk).first()):
        raise Refused("The data set was deleted.")
    return data_set


@job_kind("find mistakes", Queue.SLOW, is_confidential=True)
def find_mistakes(run: Run, *, data_set: int) -> None:
    diagnose(_data_set_numbered(data_set), run, run.progress)
    run.finish("Found the mistakes.")


def catch_up_mistakes(data_set: DataSet) -> Job | None:
    """The job that finds them, if they are out of date."""
    if data_set.mistakes_basis == (basis := mistakes_basis(data_set)):
        return None
    return _analysis_under_way(data_set) or catch_up(
        find_mistakes, data_set.course, basis, data_set=data_set.pk
    )


@job_kind("find KCs", Queue.SLOW, is_confidential=True)
def analyse_data_set(
    run: Run, *, data_set: int, seed: int = 0, drop_short: bool = False, drop_sudden: bool = False
) -> None:
    # The web process imports this module too, and must not load torch.
    from kcportal.learning.analysis import analyse

    analysed = _data_set_numbered(data_set)
    basis = analysis_basis(analysed)
    diagnose(analysed, run, within(run.progress, 0, 0.2))
    run.progress("Finding the first attempts", 0.2)
    firsts = first_attempts(analysed, drop_short, drop_sudden)
    with threadpool_limits(1):  # these fits are too small to gain from more, and lose a lot
        report, values = analyse(analysed, firsts, seed, within(run.progress, 0.2, 1))
    with transaction.atomic():
        run.job.course.lock()
        run.finish(f"Analysed {report['first_attempts']:,} first attempts.")
        stored = {"basis": basis, "report": report, "values": values}
        Analysis.objects.update_or_create(stored, data_set=analysed)


def request_analysis(data_set: DataSet, user: User | None, **settings: Any) -> Job:
    return enqueue_once(analyse_data_set, data_set.course, user, data_set=data_set.pk, **settings)


def catch_up_analysis(analysis: Analysis) -> Job | None:
    """The job that redoes it with the same settings, if it is out of date."""
    data_set = analysis.data_set
    if analysis.basis == (basis := analysis_basis(data_set)):
        return None
    filters = analysis.report["filters"]
    return _analysis_under_way(data_set) or catch_up(
        analyse_data_set,
        data_set.course,
        basis,
        data_set=data_set.pk,
        seed=analysis.report["seed"],
        drop_short=bool(filters["short"]["on"]),
        drop_sudden=bool(filters["sudden"]["on"]),
    )


def _analysis_under_way(data_set: DataSet) -> Job | None:
    jobs = jobs_of(analyse_data_set, data_set.course).filter(arguments__data_set=data_set.pk)
    return jobs.unfinished().first()
