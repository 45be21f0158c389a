"""The mistakes that cost most students, and the course's own worked example for each."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

from kcportal.courses.models import Activity, Course
from kcportal.learning.groups import UNKNOWN, Group, Member
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import kc_rail
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.ranking import best_showing
from kcportal.recommendations.versions import NoModel
from recommender.spoilers import without_comments

_LESSONS = 8


@dataclass(frozen=True)
class Lesson:
    group: Group
    example: Snippet | None
    has_model: bool

    @property
    def anonymous_failure(self) -> Snippet:
        """The failing program without its comments, which may hold its author's name."""
        failure = self.group.illustration.failure
        program = copy(failure.activity)
        program.code = without_comments(program.code, program.language)
        return Snippet(program, failure.rail)

    @property
    def problems(self) -> int:
        return len({member.problem for member in self.group.members})


def lessons(course: Course, groups: list[Group]) -> list[Lesson]:
    catalogue = None
    with suppress(NoModel):
        catalogue = catalogue_of(course)
    known = _costliest(group for group in groups if group.key != UNKNOWN)
    return [Lesson(group, _example(catalogue, group), bool(catalogue)) for group in known]


def costs_by_kc(groups: list[Group]) -> list[Group]:
    """All mistakes of a KC as one group, named by its key."""
    members: dict[str, list[Member]] = defaultdict(list)
    for group in groups:
        members[group.kc] += group.members
    return _costliest(Group(kc, kc, kc, each) for kc, each in members.items() if kc)


def _costliest(groups: Iterable[Group]) -> list[Group]:
    """The first few groups, by the students whom they still cost and then by all who made them."""
    return sorted(groups, key=lambda group: (-group.still_stuck, -group.students))[:_LESSONS]


def _example(catalogue: Catalogue | None, group: Group) -> Snippet | None:
    """The example in which the KC weighs most, and that is most like the repaired program."""
    if not (catalogue and group.kc):
        return None
    program: Activity = (group.illustration.repair or group.illustration.failure).activity
    matches = best_showing(catalogue, program, group.kc, catalogue.is_example, top=1)
    example = catalogue.course.activities.filter(pk__in=[m.entry.pk for m in matches]).first()
    return Snippet(example, kc_rail(catalogue, example, group.kc)) if example else None
