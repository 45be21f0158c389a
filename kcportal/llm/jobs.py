from django.db import transaction
from pydantic import BaseModel

from kcportal.common.errors import Refused
from kcportal.common.text import one_line
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.llm.asking import Asker
from kcportal.recommendations.catalogue import complete_catalogue_of
from kcportal.recommendations.inventory import CourseKc, Snippet, occurrences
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
def suggest_name(run: Run) -> None:

    course = run.job.course
    key = run.job.arguments["key"]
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


def _excerpt(snippet: Snippet) -> str:
    lines = split_lines(snippet.activity.code)[
        max(snippet.lines.start - 1, 0) : snippet.lines.stop - 1
    ]
    return "\n".join([f"From “{snippet.activity}”:", *(line[:200] for line in lines)])
