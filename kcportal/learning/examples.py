"""The worked example for a misconception. It shows the idea of the repair, or is left out."""

import re
from collections.abc import Callable

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.ranking import best_showing
from recommender.kcs.outline import Outline
from recommender.kcs.tagging import lines_shown_by
from recommender.kcs.vocabulary import Level, is_basic, kc_of
from recommender.learning.submissions import Submission
from recommender.mistakes.misconceptions import Misconception
from recommender.syntax import parse
from recommender.vectors import Mask

_EXAMPLES_TRIED = 8
_ERROR = re.compile(r"\bTraceback\b|\w(?:Error|Exception)\b")


def example_for(
    catalogue: Catalogue,
    misconception: Misconception,
    program: Activity,
    repaired: Snippet | None,
    among: Mask,
    may_be_shown: Callable[[Activity], bool],
) -> Snippet | None:
    """Of the examples that do this step right, return the one most like the program."""
    rule = misconception.in_an_example
    key = misconception.kc
    if is_basic(key) and not rule:
        key = ""  # nearly any program has a variable or a comparison, and teaches nothing by it
    if repaired and not (rule or misconception.rule):
        # A comparison or a starting value is best shown in the plan that it is a part of.
        key = _idea_on(repaired) or key
    if not key:
        return None
    kc = catalogue.kcs.head(key)
    allowed = among & catalogue.is_example & (catalogue.languages == program.language)
    matches = best_showing(catalogue, program, kc, allowed, _EXAMPLES_TRIED)
    examples = catalogue.course.activities.in_bulk([match.entry.pk for match in matches])
    for example in filter(None, (examples.get(match.entry.pk) for match in matches)):
        outline = Outline(parse(example.code, example.language))
        has_the_mistake = misconception.lines_in(outline) and not misconception.solutions
        if has_the_mistake or example.error_line or _ERROR.search(example.output):
            continue  # books also show what not to do
        if rule:
            places = lines_shown_by(rule, outline)
        else:
            places = catalogue.tagged(example).tags.get(kc, [])
        if places and may_be_shown(example):
            return Snippet(example, dict.fromkeys(places[0], 1.0))
    return None


def _idea_on(repaired: Snippet) -> str:
    """The most telling idea or plan on the lines that were repaired."""
    program = Submission(repaired.activity.code, repaired.activity.language)
    keys = (key for line in repaired.rail for key in program.kcs_by_line.get(line, [])[:1])
    return next((key for key in keys if kc_of(key).level in (Level.IDEA, Level.PLAN)), "")
