"""Mistakes in groups: by their kind, as instructors have named and merged them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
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
from recommender.learning.submissions import Submission
from recommender.mistakes.examiner import UNKNOWN, is_a_lesson, kc_behind, name_of
from recommender.mistakes.misconceptions import misconceptions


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
    is_named: bool = False  # by an instructor
    members: list[Member] = field(default_factory=list)
    merged: list[tuple[str, str]] = field(default_factory=list)  # keys and names

    @property
    def is_a_lesson(self) -> bool:
        return self.is_named or is_a_lesson(self.key)

    @property
    def sentence(self) -> str:
        return misconceptions()[self.key].sentence if is_a_lesson(self.key) else ""

    @cached_property
    def students(self) -> int:
        return len({member.student for member in self.members})

    @cached_property
    def still_stuck(self) -> int:
        """Students whose last attempt at a problem still has it."""
        return len({member.student for member in self.members if not member.is_overcome})

    @cached_property
    def change(self) -> str:
        """The repair that two or more of them needed, such as "x < 9 → x <= 9"."""
        counts = Counter(
            change for _, change in {(m.student, m.change) for m in self.members} if change
        )
        return next((change for change, count in counts.most_common(1) if count > 1), "")

    @cached_property
    def illustration(self) -> Illustration:
        """A mistake that has a repair, best its student's own, from where it is commonest."""
        problems = Counter(member.problem for member in self.members)
        change = self.change
        chosen = max(
            self.members,
            key=lambda m: (
                bool(m.repaired_by),
                problems[m.problem],
                m.change == change,
                m.repaired_by == m.student,
            ),
        )
        mistake = Mistake.objects.select_related("attempt__problem__activity", "repair").get(
            pk=chosen.pk
        )
        problem = mistake.attempt.problem
        repair = mistake.repair
        failure = shown(problem, mistake.attempt.code, mistake.suspects[:1])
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
    return sorted(
        (each for each in problems if each.has_figures and each.basis), key=trouble, reverse=True
    )


class Grouper:
    def __init__(self, data_set: DataSet) -> None:
        self._data_set = data_set
        self.book = KcBook(data_set.course)
        edits = GroupEdit.objects.filter(problem__data_set=data_set)
        self._edits = {(edit.problem_id, edit.key): edit for edit in edits}

    def key_and_name(self, problem: int, kind: str) -> tuple[str, str]:
        edit = self._edits.get((problem, kind))
        key = edit.merged_into if edit and edit.merged_into else kind
        return key, self._given_name(problem, key) or name_of(key)

    def _given_name(self, problem: int, key: str) -> str:
        edit = self._edits.get((problem, key))
        return edit.name if edit else ""

    def groups(self, problem: Problem | None = None) -> list[Group]:
        """The groups, largest first and unknown causes last.

        Across problems, groups of one name are one.
        """
        problems = [problem] if problem else self._data_set.problems.all()
        large = [each.pk for each in problems if each.has_figures and each.basis]
        groups: dict[str, Group] = {}
        merged = defaultdict(set)
        state = self._data_set.mistakes_basis, Mistake.objects.aggregate(last=Max("pk"))["last"]
        for (at, kind), members in _members(tuple(large), state).items():
            key, name = self.key_and_name(at, kind)
            kc = self.book.head(kc_behind(key))
            fresh = Group(key, name, "" if kc in self.book.ignored else kc)
            group = groups.setdefault(key if problem else name, fresh)
            group.is_named |= bool(self._given_name(at, key))
            group.members += members
            if kind != key:
                merged[key].add((kind, self._given_name(at, kind) or name_of(kind)))
        for group in groups.values():
            group.merged = sorted(merged[group.key])
        return sorted(
            groups.values(), key=lambda g: (g.key == UNKNOWN, -g.students, -len(g.members))
        )


@lru_cache(maxsize=4)
def _members(problems: tuple[int, ...], state: object) -> dict[tuple[int, str], list[Member]]:
    """The stored mistakes by problem and kind. `state` differs once they are found anew."""
    rows = Mistake.objects.filter(attempt__problem__in=problems).order_by("pk")
    columns = "attempt__problem", "attempt__student", "change", "is_overcome", "repair__student"
    found = defaultdict(list)
    for kind, *fields in rows.values_list("kind", "pk", *columns):
        member = Member(*fields)
        found[member.problem, kind].append(member)
    return dict(found)


@transaction.atomic
def follow_mistakes(problem: Problem, kinds: Mapping[int, str]) -> None:
    """Before a problem's mistakes are replaced, move what was said of a group that will be gone.

    It goes to the group that most of its attempts are now in. `kinds` are theirs, by attempt.
    """
    edits = {edit.key: edit for edit in problem.group_edits.all()}
    if not edits:
        return
    book = KcBook(problem.data_set.course)
    heirs: dict[str, Counter[str]] = defaultdict(Counter)
    earlier = Mistake.objects.filter(attempt__problem=problem)
    for attempt, kind, kc in earlier.values_list("attempt", "kind", "kc"):
        keys = kind, f"{kind}-{book.head(kc)}"  # a stored key may also name a KC
        for key in keys if attempt in kinds else ():
            heirs[key][kinds[attempt]] += 1

    def heir_of(key: str) -> str:
        return key if key in kinds.values() or not heirs[key] else heirs[key].most_common(1)[0][0]

    for edit in list(edits.values()):
        if (heir := heir_of(edit.key)) not in edits:
            edit.key = heir
            edits[heir] = edit
        edit.merged_into = heir_of(edit.merged_into)
        if edit.merged_into == edit.key:
            edit.merged_into = ""
        edit.save()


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
