"""Which KCs a program shows: the built-in ones, the discovered, and what instructors have said."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from scipy import sparse

from kcportal.courses.models import Course
from kcportal.recommendations.models import KcExample
from kcportal.recommendations.segments import Segment
from kcportal.recommendations.skills import PART, SkillBook
from kcportal.recommendations.vectors import document_of
from recommender import attribution
from recommender.explanation import NOTABLE_SHARE
from recommender.model import Encoding, Model
from recommender.patterns.skills import GROUPS, NAMED_SKILLS
from recommender.plans import Plan, PlanIndex, plan_from_examples
from recommender.vectors import Floats, Vector

_EXAMPLES_LEARNED_FROM = 20  # of each kind


class Labeller:
    def __init__(self, course: Course, model: Model, previous: "Labeller | None" = None) -> None:
        """`previous` spares learning again those own KCs whose examples have not changed."""
        self._model = model
        self.book = SkillBook(course, model.plans)
        self.groups = [*GROUPS, *self.book.discovered, *self.book.own]
        self._numbers = {key: at for at, key in enumerate(self.groups)}
        examples = course.kc_examples.filter(activity__is_deleted=False).select_related("activity")
        self.said: dict[int, dict[str, KcExample]] = defaultdict(dict)  # by activity
        for example in examples:
            if example.key in self.book.keys:
                self.said[example.activity_id][example.key] = example
        self._learned: dict[object, Plan] = previous._learned if previous else {}
        self.shown_keys = [
            key
            for key in self.groups
            if key in self.book.keys - self.book.ignored and self.book.head(key) == key
        ]

    @cached_property
    def plans(self) -> dict[str, Plan]:
        own = (self._own_plan(key) for key in self.book.own)
        return self.book.discovered | {plan.key: plan for plan in own}

    @cached_property
    def ignored(self) -> tuple[list[int], list[Plan]]:
        """The groups and the plans that add nothing to any score."""
        keys = sorted(self.book.ignored & self.book.keys)
        groups = [self._numbers[key] for key in keys if key in NAMED_SKILLS]
        return groups, [self.plans[key] for key in keys if key not in NAMED_SKILLS]

    def adjusted(self, vector: Vector) -> Vector:
        """The vector as it is scored: without the KCs that are ignored."""
        if not self.book.ignored:
            return vector
        groups, plans = self.ignored
        shown = self._index.shares(vector) if plans else {}
        patterns = [pattern for plan in plans if plan.key in shown for pattern in plan.patterns]
        return attribution.ignoring(vector, groups, patterns)

    def labelled(self, encoding: Encoding, activity: int | None) -> Encoding:
        """The encoding with its weight divided among KCs of all three origins."""
        said = self.said.get(activity or 0, {})
        if not encoding.marks:
            return encoding
        shown = self._index.shares(encoding.vector)
        for key in sorted(shown.keys() - said.keys() - self.book.ignored):
            lines = attribution.lines_of(self.plans[key], encoding)
            encoding = attribution.claimed(encoding, self._numbers[key], lines)
        for key, example in said.items():
            encoding = attribution.disowned(encoding, self._numbers[key])
            if key not in self.book.ignored:
                encoding = attribution.claimed(encoding, self._numbers[key], example.current_lines)
        return encoding

    def share_matrix(self, segment: Segment) -> Floats:
        """How much of each program each of `shown_keys` makes up."""
        # The built-in groups and then the plans, which is the order of `groups`.
        shares = np.hstack([segment.group_shares, segment.plan_shares(self._index)])
        for row in np.flatnonzero(np.isin(segment.pks, list(self.said))).tolist():
            for key, example in self.said[segment.pks[row]].items():
                cell = row, self._numbers[key]
                shares[cell] = max(shares[cell], NOTABLE_SHARE) if example.lines else 0
        merged: Floats = shares @ self._shown_as
        return merged

    @cached_property
    def _shown_as(self) -> sparse.csr_array:
        """For each group, a 1 under the KC that it is shown as."""
        heads = [self.book.head(key) * (key not in self.book.ignored) for key in self.groups]
        return sparse.csr_array(np.equal.outer(heads, self.shown_keys), dtype=np.float32)

    def groups_shown_as(self, key: str) -> list[int]:
        return [at for at, each in enumerate(self.groups) if self.book.head(each) == key]

    @cached_property
    def _index(self) -> PlanIndex:
        return PlanIndex(list(self.plans.values()))

    def _own_plan(self, key: str) -> Plan:
        if key.startswith(PART):
            return Plan(key, "", [], [])
        examples = [_before_any_split(said, key) for said in self.said.values() if key in said]
        basis = key, *((e.activity_id, e.activity.revision, *e.lines) for e in examples)
        if basis not in self._learned:
            self._learned[basis] = self._plan_from(key, examples)
        return self._learned[basis]

    def _plan_from(self, key: str, examples: list[KcExample]) -> Plan:
        right = []
        wrong = []
        for example in [each for each in examples if each.lines][:_EXAMPLES_LEARNED_FROM]:
            encoding = self._model.encode(document_of(example.activity))
            found = self._model.recurring(attribution.patterns_on(encoding, example.current_lines))
            right.append(dict(zip(found.ids.tolist(), found.weights.tolist(), strict=True)))
        for example in [each for each in examples if not each.lines][-_EXAMPLES_LEARNED_FROM:]:
            vector = self._model.vector(document_of(example.activity))
            wrong.append(set(vector.by_pattern.ids.tolist()))
        return plan_from_examples(key, right, wrong)


def _before_any_split(said: dict[str, KcExample], key: str) -> KcExample:
    """An example as it was before any split.

    What was split off still teaches what the KC looks like, so that the rest stay in it.
    """
    if said[key].lines:
        return said[key]
    return next((each for each in said.values() if each.key.startswith(PART)), said[key])
