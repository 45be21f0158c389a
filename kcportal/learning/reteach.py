"""The mistakes that cost most students, and the course's own worked example for each."""

from collections import defaultdict
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

import numpy as np
from django.db.models import Sum
from django.utils import timezone

from kcportal.bundles.lessons import lessons_of
from kcportal.courses.models import Activity, Course
from kcportal.learning.examples import example_for
from kcportal.learning.groups import Group, Member
from kcportal.learning.models import DataSet
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.versions import NoModel
from recommender.mistakes.examiner import is_a_lesson, kc_behind, name_of
from recommender.mistakes.misconceptions import misconceptions
from recommender.spoilers import without_comments

_LESSONS = 8
_LINES_AROUND = 1
_HINTS_OF = timedelta(weeks=3)


@dataclass
class Lesson:
    """A misconception, from a class's log, from the hints that students were given, or both."""

    course: Course
    group: Group
    hints: int = 0
    hinted_at: int = 0  # the challenge at which that was most often
    is_in_handout: bool = True

    @property
    def cost(self) -> tuple[float, int]:
        """A student may ask for the same hint several times, so a hint counts for less."""
        return self.group.still_stuck + self.hints / 3, self.group.students

    @cached_property
    def challenge(self) -> Activity | None:
        return self.course.activities.filter(pk=self.hinted_at).first()

    @cached_property
    def example(self) -> Snippet | None:
        """A worked example that students may see, since the handout shows it."""
        misconception = misconceptions().get(self.group.key)
        program, repair = self.challenge, None
        if self.group.members:
            failure, repair = self.group.illustration
            program = (repair or failure).activity
        if not (misconception and program):
            return None
        with suppress(NoModel):
            catalogue = catalogue_of(self.course)
            everything = np.ones(len(catalogue.entries), bool)
            return example_for(
                catalogue, misconception, program, repair, everything, self._is_let_out
            )
        return None

    def _is_let_out(self, example: Activity) -> bool:
        return bool(lessons_of(self.course).for_students([example]))

    @property
    def anonymous_failure(self) -> Snippet:
        """The failing program without its comments, which may hold its author's name."""
        failure = self.group.illustration.failure
        program = copy(failure.activity)
        program.code = without_comments(program.code, program.language)
        return Snippet(program, failure.rail)

    @property
    def lines_of_the_failure(self) -> range:
        """The few lines that a handout may show. The whole program is nearly a solution."""
        marked = min(self.group.illustration.failure.rail, default=None)
        return range(marked - _LINES_AROUND, marked + _LINES_AROUND + 1) if marked else range(0)

    @property
    def problems(self) -> int:
        return len({member.problem for member in self.group.members})


def lessons(course: Course, groups: list[Group], data_set: DataSet | None) -> list[Lesson]:
    """The costliest first. A slip is no lesson, until an instructor has given it a name."""
    found = {group.name: Lesson(course, group) for group in groups if group.is_a_lesson}
    recent = course.sightings.filter(week__gt=timezone.localdate() - _HINTS_OF)
    counts = recent.values_list("kind", "challenge").annotate(total=Sum("count")).order_by("total")
    for kind, challenge, count in counts:
        if is_a_lesson(kind):
            alone = Lesson(course, Group(kind, name_of(kind), kc_behind(kind)))
            lesson = found.setdefault(name_of(kind), alone)
            lesson.hints += count
            lesson.hinted_at = challenge
    for name in found.keys() & (data_set.not_in_handout if data_set else ()):
        found[name].is_in_handout = False
    return sorted(found.values(), key=lambda lesson: lesson.cost, reverse=True)[:_LESSONS]


def costs_by_kc(groups: list[Group]) -> list[Group]:
    """All mistakes of a KC as one group, named by its key."""
    members: dict[str, list[Member]] = defaultdict(list)
    for group in groups:
        members[group.kc] += group.members
    by_kc = (Group(kc, kc, kc, members=each) for kc, each in members.items() if kc)
    return sorted(by_kc, key=lambda group: (-group.still_stuck, -group.students))[:_LESSONS]
