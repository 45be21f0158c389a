"""Asking which of a challenge's first matches helps most."""

from collections.abc import Sequence

from pydantic import BaseModel

from kcportal.common.text import one_line
from kcportal.courses.models import Activity, Kind
from kcportal.llm.asking import Asker
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.models import SecondOpinion
from kcportal.recommendations.ranking import Filters, recommend

_OFFERED = 10
_CHARACTERS_SENT = 1_200  # of each statement and program
_TASK = (
    "A student is stuck on the exercise. Which example best shows its hard step, without being "
    "its solution? Give the reason in one short sentence, and then that example's number, or 0 "
    "if none helps."
)


class Choice(BaseModel):
    reason: str
    example: int


def opinions_on(
    challenges: Sequence[Activity], catalogue: Catalogue, asker: Asker
) -> list[SecondOpinion]:
    lists = {challenge: _first_matches(catalogue, challenge) for challenge in challenges}
    lists = {challenge: examples for challenge, examples in lists.items() if examples}
    answers = asker.try_asking([_prompt(*each) for each in lists.items()], Choice)
    opinions = []
    for (challenge, examples), answer in zip(lists.items(), answers, strict=True):
        if answer and 1 <= answer.example <= len(examples):
            example = examples[answer.example - 1]
            opinions.append(
                SecondOpinion(
                    course=catalogue.course,
                    challenge=challenge,
                    example=example,
                    reason=one_line(answer.reason)[:300],
                    challenge_revision=challenge.revision,
                    example_revision=example.revision,
                )
            )
    return opinions


def _first_matches(catalogue: Catalogue, challenge: Activity) -> list[Activity]:
    """The ranker's own, since people's verdicts are never sent."""
    matches = recommend(catalogue, challenge, Filters(Kind.EXAMPLE), _OFFERED, standings={})
    found = catalogue.course.activities.in_bulk([match.entry.pk for match in matches])
    return [found[match.entry.pk] for match in matches if match.entry.pk in found]


def _prompt(challenge: Activity, examples: Sequence[Activity]) -> str:
    # Neither a class nor another course has agreed to be sent.
    solution = challenge.matched_code if challenge.has_a_draft else challenge.code
    parts = [f"Exercise: {challenge.title}\n{challenge.statement[:_CHARACTERS_SENT]}"]
    parts += [f"Its solution:\n{solution[:_CHARACTERS_SENT]}"] if solution else []
    for number, example in enumerate(examples, 1):
        parts.append(f"Example {number}: {example.title}\n{example.code[:_CHARACTERS_SENT]}")
    return "\n\n".join([*parts, _TASK])
