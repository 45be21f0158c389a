from django.db import transaction

from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.learning.lending import lend_attempts
from kcportal.llm.actions import start
from kcportal.llm.consent import is_switched_on
from kcportal.llm.jobs import draft_solutions
from kcportal.solving.borrowing import borrow_solutions


@job_kind("find solutions", Queue.QUICK)
def find_solutions(run: Run) -> None:
    """Look in each source of stand-ins, the best first."""
    course, user = run.job.course, run.job.started_by
    run.progress("Looking in your classes", 0)
    lent = lend_attempts(course)
    run.progress("Looking in your other courses", 0.3)
    borrowed = borrow_solutions(course, user) if user else 0
    with transaction.atomic():
        run.finish(f"Found {lent:,} in your classes and {borrowed:,} in your other courses.")
        if is_switched_on(course):
            start(draft_solutions, course, user)
