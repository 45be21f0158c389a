import csv
import io

from django.core.management import call_command

from kcportal.jobs.execution import execute
from kcportal.jobs.models import Job, State


def run_jobs():
    """Do here what a worker would, until nothing waits."""
    while job := Job.objects.filter(state=State.QUEUED).last():
        execute(job.pk)


def command(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def table(*arguments):
    return list(csv.DictReader(io.StringIO(command(*arguments, "--format", "csv"))))
