"""Which KCs a program shows in a course: by rules of all three origins, and by people's word."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

from kcportal.courses.models import Course
from kcportal.recommendations.kcs import PART, KcBook
from kcportal.recommendations.models import KcExample
from recommender.kcs.discovering import discovered_in
from recommender.kcs.outline import Outline
from recommender.kcs.rules import Rule
from recommender.kcs.tagging import Tags, lines_shown_by
from recommender.kcs.writing import rule_for
from recommender.model import Document, Model, Profile

_RULES_OF_AN_OWN_KC = 5


class Tagger:
    def __init__(self, course: Course, model: Model) -> None:
        self._model = model
        self.book = KcBook(course, model.discovered)
        examples = course.kc_examples.filter(activity__is_deleted=False).select_related("activity")
        self.said: dict[int, dict[str, KcExample]] = defaultdict(dict)  # by activity
        for example in examples:
            if example.key in self.book:
                self.said[example.activity_id][example.key] = example

    @cached_property
    def own_rules(self) -> dict[str, list[Rule]]:
        """For each own KC, a rule from each of the first places that were marked."""
        rules = {}
        for key in (key for key in self.book.own if not key.startswith(PART)):
            examples = (
                self._before_any_split(said, key) for said in self.said.values() if key in said
            )
            marked = (
                rule_of(e.code, e.activity.language, tuple(e.lines)) for e in examples if e.lines
            )
            rules[key] = list({rule.text: rule for rule in marked if rule}.values())[
                :_RULES_OF_AN_OWN_KC
            ]
        return rules

    def _before_any_split(self, said: Mapping[str, KcExample], key: str) -> KcExample:
        """What was split off still says what the KC looks like, so that the rest stay in it."""
        parts = (each for each in said.values() if each.key.startswith(PART))
        return said[key] if said[key].lines else next(parts, said[key])

    def adjusted(self, profile: Profile) -> Profile:
        """The profile as it is scored: without the KCs that are ignored."""
        if not (ignored := self.book.ignored):
            return profile
        vector = self._model.ignoring(profile.vector, ignored)
        return profile._replace(vector=vector, cues=profile.cues.without(ignored))

    def tags(self, document: Document, activity: int | None) -> Tags:
        """A program's KCs as they are shown: corrected, merged, and without the ignored."""
        if not document.code:
            return {}
        tags = document.tags | discovered_in(document.features.uncovered, self.book.discovered)
        if self.own_rules:
            outline = Outline(document.tree)
            for key, rules in self.own_rules.items():
                tags[key] = [lines for rule in rules for lines in lines_shown_by(rule, outline)]
        for key, example in self.said.get(activity or 0, {}).items():
            tags[key] = [lines] if (lines := tuple(example.current_lines)) else []
        shown: Tags = defaultdict(list)
        for key, places in tags.items():
            if places and key not in self.book.ignored:
                shown[self.book.head(key)] += places
        return dict(shown)


@lru_cache(maxsize=1_000)
def rule_of(code: str, language: str, lines: tuple[int, ...]) -> Rule | None:
    """The rule that marked lines make. There is none where they hold no code."""
    text = rule_for(Document(code, language).tree, lines)
    rule = Rule(text) if text else None
    return rule if rule and rule.needs else None
