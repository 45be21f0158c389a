"""The KCs as a course's instructors have named, merged and ignored them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from kcportal.accounts.models import User
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import folded
from kcportal.courses.models import Course
from kcportal.history.models import Change
from kcportal.history.recording import recording
from kcportal.recommendations.models import SkillEdit
from kcportal.recommendations.versions import active_plans
from recommender.patterns.skills import NAMED_SKILLS, Evidence, Skill
from recommender.plans import OWN, Plan

_BUILT_IN_NAMES: dict[str, str] = {group.name: group.value for group in (*Skill, *Evidence)}
PART = f"{OWN}PART_"  # of one that was split off, and so is in just the activities that it is told


EDITABLE = ["name", "description", "merged_into", "ignored"]


class SkillBook:
    def __init__(self, course: Course, discovered: Sequence[Plan] | None = None) -> None:
        self._course = course
        self._discovered = discovered
        self.edits = {edit.key: edit for edit in course.skill_edits.all()}
        self.ignored = frozenset(
            key
            for key, edit in self.edits.items()
            if edit.ignored or self.edit(self.head(key)).ignored
        )
        self.merges = {
            key: edit.merged_into for key, edit in self.edits.items() if edit.merged_into
        }

    @cached_property
    def discovered(self) -> dict[str, Plan]:
        plans = active_plans(self._course) if self._discovered is None else self._discovered
        return {plan.key: plan for plan in plans}

    @cached_property
    def own(self) -> list[str]:
        return sorted(key for key in self.edits if key.startswith(OWN))

    @cached_property
    def keys(self) -> frozenset[str]:
        """The key of every KC: built in, discovered, or an instructor's own."""
        return NAMED_SKILLS.union(self.discovered, self.own)

    def origin(self, key: str) -> str:
        return "built in" if key in NAMED_SKILLS else "own" if key in self.own else "discovered"

    def derived_name(self, key: str) -> str:
        if key in _BUILT_IN_NAMES:
            return _BUILT_IN_NAMES[key]
        return self.discovered[key].name if key in self.discovered else key

    def is_for_students(self, key: str) -> bool:
        """Whether students may see its name.

        A discovered KC is named after code, perhaps a solution's, until a person names it.
        """
        return key not in self.discovered or bool(self.edit(key).name)

    def edit(self, key: str) -> SkillEdit:
        return self.edits.get(key) or SkillEdit(key=key)

    def head(self, key: str) -> str:
        """The skill that this one is shown as."""
        return (key in self.edits and self.edits[key].merged_into) or key

    def name(self, key: str) -> str:
        return (key in self.edits and self.edits[key].name) or self.derived_name(key)


def edit_skill(course: Course, user: User, key: str, edit: Edit) -> Change:
    """Rename, describe, merge or ignore a KC.

    The change is unsaved if the edit made no difference.
    """
    with recording(course, user) as step:
        course.touch()
        book = SkillBook(course)
        changes = dict(edit.changes)
        edit.check(book.edit(key), book.name(key))
        if key in book.own and changes.get("name") == "":
            raise Refused("Your own KC needs a name.")
        step.watch("kc", [key, *book.merges])
        if target := changes.get("merged_into"):
            if target not in book.keys:
                raise Refused("There is no such KC to merge it into.")
            # Merges never form chains, so that one step always leads to the KC that is shown.
            changes["merged_into"] = head = book.head(target)
            if head == key:
                raise Refused("A KC cannot be merged into itself.")
            course.skill_edits.filter(merged_into=key).update(merged_into=head)
        stored, _ = course.skill_edits.update_or_create(key=key, defaults=changes)
        if not any(getattr(stored, field) for field in EDITABLE):
            stored.delete()
        check_consistency(course, renamed=[key] if "name" in changes else [])
        step.change.summary = _summary(book, key, changes)
    return step.change


def check_consistency(course: Course, renamed: Collection[str]) -> None:
    """Refuse two KCs of one name, and a merge into a KC that is merged itself."""
    book = SkillBook(course)
    for key in renamed:
        others = {*book.keys, *_BUILT_IN_NAMES} - {key}
        if folded(book.name(key)) in (folded(book.name(other)) for other in others):
            raise Refused(f"Another KC is called “{book.name(key)}”. Merge them, or rename one.")
    for head in book.merges.values():
        if head in book.merges:
            raise Conflict(f"“{book.name(head)}” is part of a later merge. Undo that one first.")


def _summary(book: SkillBook, key: str, changes: Mapping[str, Any]) -> str:
    parts = []
    for field, value in changes.items():
        match field:
            case "name":
                parts.append(f"renamed to “{value or book.derived_name(key)}”")
            case "description":
                parts.append("described" if value else "no longer described")
            case "merged_into":
                parts.append(f"merged into “{book.name(value)}”" if value else "no longer merged")
            case "ignored":
                parts.append("ignored" if value else "no longer ignored")
    return f"The KC “{book.name(key)}”: {', '.join(parts)}"
