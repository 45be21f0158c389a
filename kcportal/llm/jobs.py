import time
from collections.abc import Sequence
from typing import Unpack

from django.db import transaction
from pydantic import BaseModel

from kcportal.common.errors import Refused
from kcportal.common.text import one_line
from kcportal.courses.models import Activity, Kind, StandIn
from kcportal.courses.stand_ins import offer, open_to
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.llm.asking import Asker
from kcportal.llm.choosing import opinions_on
from kcportal.llm.drafting import MOST_TOKENS, SAMPLE, Solution, code_in, drafts_for, prompt_for
from kcportal.llm.shifts import Done, work_through
from kcportal.recommendations.catalogue import complete_catalogue_of
from kcportal.recommendations.inventory import CourseKc, Snippet, occurrences
from kcportal.recommendations.models import SecondOpinion
from recommender.model import Document
from recommender.syntax.source import split_lines

_SNIPPETS_SENT = 5
_TASK = (
    "These excerpts from a programming course share one code pattern. Give it a name of at most "
    "six words, as an instructor would say it, and describe it in one sentence."
)


class Description(BaseModel):
    name: str
    description: str


@job_kind("name-kc", Queue.QUICK)
def suggest_name(run: Run, *, key: str) -> None:

    course = run.job.course
    catalogue = complete_catalogue_of(course)
    entries = [catalogue.entries[row] for row in CourseKc(catalogue, key).rows[:_SNIPPETS_SENT]]
    if not (snippets := occurrences(catalogue, key, entries)):
        raise Refused("No activity shows this KC.")
    prompt = "\n\n".join([*map(_excerpt, snippets), _TASK])
    (answer,) = Asker(course, run.progress).ask([prompt], Description)
    if not (answer and one_line(answer.name)):
        raise Refused("The language model gave no usable answer.")
    texts = {
        "name": one_line(answer.name)[:100],
        "description": one_line(answer.description)[:2000],
    }
    with transaction.atomic():
        run.finish("Suggested a name.")
        course.kc_suggestions.update_or_create(key=key, defaults=texts)


@job_kind("draft solutions", Queue.SLOW)
def draft_solutions(run: Run, **done: Unpack[Done]) -> None:
    """Each draft is saved as it comes, so a job that is tried again asks only for the rest."""
    course = run.job.course
    asker = Asker(course)

    def draft(challenges: Sequence[Activity]) -> int:
        drafts = drafts_for(challenges, asker)
        run.confirm()
        return offer(course, StandIn.DRAFT, drafts)

    bare = open_to(course, StandIn.DRAFT).filter(stand_in="")
    work_through(
        run,
        done,
        asker,
        bare,
        "Drafting solutions",
        draft,
        "This run gave usable drafts for {:,} of {:,}.",
    )


@job_kind("second opinion", Queue.SLOW)
def give_second_opinions(run: Run, **done: Unpack[Done]) -> None:
    course = run.job.course
    asker = Asker(course)
    catalogue = complete_catalogue_of(course)

    def choose(challenges: Sequence[Activity]) -> int:
        opinions = opinions_on(challenges, catalogue, asker)
        with transaction.atomic():
            course.lock()
            run.confirm()
            course.second_opinions.filter(challenge__in=challenges).delete()
            return len(SecondOpinion.objects.bulk_create(opinions))

    challenges = course.activities.filter(kind=Kind.CHALLENGE)
    outcome = "Challenges for which it chose an example: {:,} of {:,}."
    work_through(run, done, asker, challenges, "Choosing among the first matches", choose, outcome)


@job_kind("test language model", Queue.QUICK)
def try_endpoint(run: Run) -> None:
    """Ask for one draft. It holds nothing of the course, and so needs no consent."""
    from kcportal.llm.endpoint import Endpoint  # its library is slow to load

    run.progress("Asking for a sample draft", 0.5)
    started = time.monotonic()
    answer = Endpoint().complete(prompt_for(SAMPLE), Solution, MOST_TOKENS)
    seconds = time.monotonic() - started
    code = code_in(Solution.model_validate_json(answer)) if answer else ""
    if "TOTAL" not in Document(code).tags:
        raise Refused(
            "The endpoint answers, but its model did not solve a simple exercise. "
            "Choose a code model of a few billion parameters or more."
        )
    run.finish(f"It works: the model drafted a sample solution in {seconds:.1f} s.")


def _excerpt(snippet: Snippet) -> str:
    lines = split_lines(snippet.activity.code)[
        max(snippet.lines.start - 1, 0) : snippet.lines.stop - 1
    ]
    return "\n".join([f"From “{snippet.activity}”:", *(line[:200] for line in lines)])
