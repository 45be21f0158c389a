"""The skills that stay hard, and the course's own worked examples for each."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kcportal.common.errors import Refused
from kcportal.courses.activities import snippet_of
from kcportal.courses.models import Activity, Course, Kind
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import skill_rail
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.versions import NoModel
from recommender.explanation import NOTABLE_SHARE
from recommender.patterns.skills import NAMED_SKILLS
from recommender.statistics import Proportion, proportion

HARD_FROM = 0.3
_SKILLS_SHOWN = 6
_EXAMPLES_SHOWN = 2
# A skill that nearly every problem needs only repeats the class's overall error.
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class HardSkill:
    name: str
    error: Proportion
    problems: list[dict[str, Any]]  # the hardest first
    failure: Snippet | None
    examples: list[Snippet] | None  # none without a model


def hard_skills(
    course: Course, report: dict[str, Any], kcs: list[dict[str, Any]]
) -> list[HardSkill]:
    """Ranked by the low end of the interval, so that a few unlucky attempts do not lead.

    A skill that comes up only once cannot be said to stay hard, and follows the others.
    """
    catalogue, late = None, report["late_errors"]
    with suppress(NoModel):
        catalogue = catalogue_of(course)
    needed = {at for kc in kcs if kc["key"] in NAMED_SKILLS for at in kc["problems"]}
    telling = [kc for kc in kcs if len(kc["problems"]) <= max(_NEARLY_ALL * len(needed), 2)]
    rated = [
        (proportion(*late[kc["key"]]), kc)
        for kc in telling
        if kc["key"] in NAMED_SKILLS and late[kc["key"]]
    ]
    hard = sorted(
        (each for each in rated if each[0].value >= HARD_FROM),
        key=lambda each: (len(each[1]["problems"]) < 2, -each[0].low),
    )
    return [_describe(catalogue, report, kc, error) for error, kc in hard[:_SKILLS_SHOWN]]


def _describe(
    catalogue: Catalogue | None, report: dict[str, Any], kc: dict[str, Any], error: Proportion
) -> HardSkill:
    problems = [report["problem_details"][at] for at in kc["problems"]]
    problems.sort(key=lambda problem: -problem.get("failed", 0) / problem.get("students", 1))
    failure = None
    if failing := _program(problems, "failure"):
        failure = Snippet(failing, skill_rail(catalogue, failing, kc["key"]) if catalogue else {})
    examples = (
        _examples(catalogue, kc["key"], _program(problems, "solution")) if catalogue else None
    )
    return HardSkill(kc["name"], error, problems, failure, examples)


def _program(problems: list[dict[str, Any]], which: str) -> Activity | None:
    for problem in problems:
        with suppress(Refused):
            program = snippet_of(problem.get(which, ""), problem["language"])
            program.title = problem["title"]
            return program
    return None


def _examples(catalogue: Catalogue, key: str, solution: Activity | None) -> list[Snippet]:
    """Those in which the skill weighs most and that are most like the hardest problem."""
    likeness = (
        catalogue.scores(catalogue.vector_of(solution))
        if solution
        else [0] * len(catalogue.entries)
    )
    ranked = sorted(
        (
            solution is not None and entry.language != solution.language,
            -shares[key] * (0.1 + like),
            entry.pk,
        )
        for entry, shares, like in zip(
            catalogue.entries, catalogue.skill_matrix, likeness, strict=True
        )
        if entry.kind == Kind.EXAMPLE and shares.get(key, 0) >= NOTABLE_SHARE
    )
    pks = [pk for *_, pk in ranked[:_EXAMPLES_SHOWN]]
    found = catalogue.course.activities.in_bulk(pks)
    return [Snippet(found[pk], skill_rail(catalogue, found[pk], key)) for pk in pks if pk in found]
