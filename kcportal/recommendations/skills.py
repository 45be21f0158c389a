"""The KCs as a course's instructors have named, merged and ignored them."""

from typing import Any

from django.db import transaction

from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.recommendations.models import SkillEdit
from recommender.patterns.skills import Evidence, Skill

DERIVED_NAMES = {group.name: group.value for group in (*Skill, *Evidence)}


class SkillBook:
    def __init__(self, course: Course) -> None:
        self.edits = {edit.key: edit for edit in course.skill_edits.all()}
        self.ignored = frozenset(key for key in self.edits if self.edit(self.head(key)).ignored)

    def edit(self, key: str) -> SkillEdit:
        return self.edits.get(key) or SkillEdit(key=key)

    def head(self, key: str) -> str:
        """The skill that this one is shown as."""
        return (key in self.edits and self.edits[key].merged_into) or key

    def name(self, key: str) -> str:
        return (key in self.edits and self.edits[key].name) or DERIVED_NAMES.get(key, key)


@transaction.atomic
def edit_skill(course: Course, key: str, **changes: Any) -> None:
    """Merges never form chains, so that one step always leads to the skill that is shown."""
    course.touch()
    book = SkillBook(course)
    if target := changes.get("merged_into"):
        if target not in Skill.__members__:
            raise Refused("There is no such KC to merge it into.")
        if (target := book.head(target)) == key:
            raise Refused("A KC cannot be merged into itself.")
        changes["merged_into"] = target
        course.skill_edits.filter(merged_into=key).update(merged_into=target)
    edit, _ = course.skill_edits.update_or_create(key=key, defaults=changes)
    if not (edit.name or edit.description or edit.merged_into or edit.ignored):
        edit.delete()
