"""Asking for the solution of a challenge."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from kcportal.courses.models import Activity, Kind
from kcportal.llm.asking import Asker
from recommender.syntax.source import unify_line_ends

MOST_TOKENS = 2_000
_CHARACTERS_SENT = 6_000  # of a statement, and of starter code
_TOPICS_NAMED = 20
_FENCED = re.compile(r"```[\w+]*\n(.*?)(```|\Z)", re.DOTALL)

SAMPLE = Activity(
    kind=Kind.CHALLENGE,
    title="Sum of a list",
    statement="Write a function `total` that returns the sum of a list of numbers, with a loop.",
)


class Solution(BaseModel):
    code: str


def drafts_for(challenges: Sequence[Activity], asker: Asker) -> dict[int, str]:
    """Return the drafts that the model gave, by the challenge's number."""
    topics = list(asker.course.topics.values_list("name", flat=True))
    prompts = [prompt_for(challenge, topics) for challenge in challenges]
    answers = zip(challenges, asker.try_asking(prompts, Solution, MOST_TOKENS), strict=True)
    return {challenge.pk: code_in(answer) for challenge, answer in answers if answer}


def prompt_for(challenge: Activity, topics: Sequence[str] = ()) -> str:
    """`topics` are the course's, in teaching order."""
    language = challenge.get_language_display()
    parts = [f"Exercise: {challenge.title}", challenge.statement[:_CHARACTERS_SENT]]
    if challenge.starter:
        parts.append(f"Starter code:\n{challenge.starter[:_CHARACTERS_SENT]}")
    if challenge.topic and challenge.topic.name in topics:
        earlier = topics[: topics.index(challenge.topic.name)][-_TOPICS_NAMED:]
        parts.append(f"It is in the chapter “{challenge.topic}”.")
        parts += [f"The chapters before that are: {'; '.join(earlier)}."] if earlier else []
    parts.append(
        f"Solve it in {language} as its author would, with only what has been taught so far. "
        "Put the whole program in `code`, without tests or explanation."
    )
    return "\n\n".join(parts)


def code_in(answer: Solution) -> str:
    code = unify_line_ends(answer.code)
    fenced = _FENCED.search(code)
    return (fenced[1] if fenced else code).strip("\n")
