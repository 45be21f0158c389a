"""Mistakes in groups: by their kind and KC, as instructors have named and merged them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max

from kcportal.common.edits import Edit
from kcportal.common.errors import Refused
from kcportal.courses.models import Activity
from kcportal.learning.models import DataSet, GroupEdit, Mistake, Problem
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.kcs import KcBook
from recommender.learning.mistakes import Kind
from recommender.learning.submissions import Submission

UNKNOWN = Kind.UNKNOWN.name


class Member(NamedTuple):
    pk: int
    problem: int
    student: str
    change: str
    is_overcome: bool
    repaired_by: str | None  # a student


class Illustration(NamedTuple):
    failure: Snippet
    repair: Snippet | None


@dataclass
class Group:
    key: str
    name: str
    kc: str
    members: list[Member] = field(default_factory=list)
    merged: list[tuple[str, str]] = field(default_factory=list)  # keys and names

    @cached_property
    def students(self) -> int:
        return len({member.student for member in self.members})

    @cached_property
    def still_stuck(self) -> int:
        """Students whose last attempt at a problem still has it."""
        return len({member.student for member in self.members if not member.is_overcome})

    @cached_property
    def change(self) -> str:
        """The repair that two or more of them needed, such as "< → <="."""
        counts = Counter(
            change for _, change in {(m.student, m.change) for m in self.members} if change
        )
        return next((change for change, count in counts.most_common(1) if count > 1), "")

    @cached_property
    def illustration(self) -> Illustration:
        """A mistake from the problem where it is commonest, best with its student's repair."""
        problems = Counter(member.problem for member in self.members)
        change = self.change
        chosen = max(
            self.members,
            key=lambda m: (
                problems[m.problem],
                bool(m.repaired_by),
                m.change == change,
                m.repaired_by == m.student,
            ),
        )
        mistake = Mistake.objects.select_related("attempt__problem__activity", "repair").get(
            pk=chosen.pk
        )
        problem = mistake.attempt.problem
        repair = mistake.repair
        failure = shown(problem, mistake.attempt.code, mistake.suspects[:1] * (self.key != UNKNOWN))
        return Illustration(
            failure, shown(problem, repair.code, mistake.repair_lines) if repair else None
        )


def shown(problem: Problem, code: str, lines: Iterable[int] = ()) -> Snippet:
    code = Submission(code, problem.language).code
    program = Activity(title=str(problem), code=code, language=problem.language)
    return Snippet(program, dict.fromkeys(lines, 1.0))


def most_stuck_first(data_set: DataSet) -> list[Problem]:
    """The problems that enough students tried, those on which most gave up first."""

    def trouble(problem: Problem) -> tuple[int, int]:
        counts = problem.outcomes
        return counts["gave_up"], counts["tried"] - counts["passed_at_once"]

    problems = data_set.problems.select_related("activity")
    return sorted((each for each in problems if each.has_figures), key=trouble, reverse=True)


class Grouper:
    def __init__(self, data_set: DataSet) -> None:
        self._data_set = data_set
        self.book = KcBook(data_set.course)
        edits = GroupEdit.objects.filter(problem__data_set=data_set)
        self._edits = {(edit.problem_id, edit.key): edit for edit in edits}

    def key_and_name(self, problem: int, kind: str, kc: str) -> tuple[str, str]:
        key = self._own_key(kind, kc)
        if (edit := self._edits.get((problem, key))) and edit.merged_into:
            key = edit.merged_into
        return key, self.name(problem, key)

    def name(self, problem: int, key: str) -> str:
        if (edit := self._edits.get((problem, key))) and edit.name:
            return edit.name
        kind, _, kc = key.partition("-")
        description = Kind[kind].value if kind in Kind.__members__ else kind
        return f"{description}: {self.book.name(kc)}" if kc else description

    def groups(self, problem: Problem | None = None) -> list[Group]:
        """The groups, largest first and unknown causes last.

        Across problems, groups of one name are one.
        """
        problems = [problem] if problem else self._data_set.problems.all()
        large = [each.pk for each in problems if each.has_figures]
        groups: dict[str, Group] = {}
        merged = defaultdict(set)
        state = self._data_set.mistakes_basis, Mistake.objects.aggregate(last=Max("pk"))["last"]
        for (at, kind, kc), members in _members(tuple(large), state).items():
            key, name = self.key_and_name(at, kind, kc)
            group = groups.setdefault(
                key if problem else name, Group(key, name, key.partition("-")[2])
            )
            group.members += members
            if (own := self._own_key(kind, kc)) != key:
                merged[key].add((own, self.name(at, own)))
        for group in groups.values():
            group.merged = sorted(merged[group.key])
        return sorted(
            groups.values(), key=lambda g: (g.key == UNKNOWN, -g.students, -len(g.members))
        )

    def _own_key(self, kind: str, kc: str) -> str:
        return f"{kind}-{self.book.head(kc)}" if kc and kc not in self.book.ignored else kind


@lru_cache(maxsize=4)
def _members(problems: tuple[int, ...], state: object) -> dict[tuple[int, str, str], list[Member]]:
    """The stored mistakes by problem, kind and KC. `state` differs once they are found anew."""
    rows = Mistake.objects.filter(attempt__problem__in=problems).order_by("pk")
    columns = (
        "pk",
        "attempt__problem",
        "attempt__student",
        "change",
        "is_overcome",
        "repair__student",
    )
    found = defaultdict(list)
    for kind, kc, *fields in rows.values_list("kind", "kc", *columns):
        member = Member(*fields)
        found[member.problem, kind, kc].append(member)
    return dict(found)


@transaction.atomic
def edit_group(problem: Problem, key: str, edit: Edit) -> None:
    """Rename or merge a group.

    Merges never form chains, so that one step always leads to the group that is shown.
    """
    problem.data_set.course.lock()
    edits = problem.group_edits
    current = edits.filter(key=key).first() or GroupEdit(problem=problem, key=key)
    edit.check(current, current.name or "this group")
    for name, value in edit.changes.items():
        setattr(current, name, value)
    if target := edit.changes.get("merged_into"):
        if target == key or edits.filter(key=target).exclude(merged_into="").exists():
            raise Refused("That group is itself merged into another.")
        edits.filter(merged_into=key).update(merged_into=target)
    current.save()
