"""The KCs as a course's instructors have named, merged and ignored them."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from kcportal.accounts.models import User
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import folded
from kcportal.courses.models import Course
from kcportal.history.models import Change
from kcportal.history.recording import recording
from kcportal.recommendations.models import KcEdit
from kcportal.recommendations.versions import active_settings
from recommender.kcs.vocabulary import FOUND, LIBRARY, OWN, kc_of, vocabulary
from recommender.patterns.evidence import Evidence
from recommender.signals import Signal

PART = f"{OWN}PART_"  # of one that was split off, and so is in just the activities that it is told
EDITABLE = ["name", "description", "merged_into", "ignored"]

_EVIDENCE = {kind.name: kind.value for kind in (*Evidence, *Signal)}
_A_LIBRARY = re.compile(rf"{LIBRARY}[A-Z\d_]{{1,30}}")


class KcBook:
    """Every KC of a course, whatever its origin."""

    def __init__(self, course: Course, discovered: Mapping[str, str] | None = None) -> None:
        self._course = course
        self._discovered = discovered
        self.edits = {edit.key: edit for edit in course.kc_edits.all()}
        self.merges = {
            key: edit.merged_into
            for key, edit in self.edits.items()
            if edit.merged_into in self.edits or not (edit.merged_into or OWN).startswith(OWN)
        }
        self.ignored = frozenset(
            key
            for key, edit in self.edits.items()
            if edit.ignored or self.edit(self.head(key)).ignored
        )

    @cached_property
    def discovered(self) -> Mapping[str, str]:
        """The rule of each."""
        if self._discovered is None:
            return active_settings(self._course, "discovered") or {}
        return self._discovered

    @cached_property
    def own(self) -> list[str]:
        """The course's own KCs, which take their rules from marked lines."""
        keys = (key for key in self.edits if key.startswith((OWN, FOUND)))
        return sorted(key for key in keys if key not in self.discovered)

    def __contains__(self, key: str) -> bool:
        is_built_in = key in vocabulary() or _A_LIBRARY.fullmatch(key)
        return bool(is_built_in) or key in self.edits or key in self.discovered

    def origin(self, key: str) -> str:
        return "own" if key in self.own else "discovered" if key.startswith(FOUND) else "built in"

    def derived_name(self, key: str) -> str:
        return (
            _EVIDENCE.get(key) or kc_of(key).name or self.discovered.get(key, "A deleted KC")[:100]
        )

    def is_named(self, key: str) -> bool:
        """A discovered KC goes by its code, perhaps a solution's, until a person names it."""
        return key not in self.discovered or bool(self.edit(key).name)

    def edit(self, key: str) -> KcEdit:
        return self.edits.get(key) or KcEdit(key=key)

    def head(self, key: str) -> str:
        """The KC that this one is shown as."""
        return self.merges.get(key, key)

    def name(self, key: str) -> str:
        return (key in self.edits and self.edits[key].name) or self.derived_name(key)

    def description(self, key: str) -> str:
        return (key in self.edits and self.edits[key].description) or kc_of(key).sentence


def edit_kc(course: Course, user: User, key: str, edit: Edit) -> Change:
    """Rename, describe, merge or ignore a KC.

    The change is unsaved if the edit made no difference.
    """
    with recording(course, user) as step:
        course.lock()
        book = KcBook(course)
        changes = dict(edit.changes)
        edit.check(book.edit(key), book.name(key))
        if key in book.own and changes.get("name") == "":
            raise Refused("Your own KC needs a name.")
        step.watch("kc", [key, *book.merges])
        if target := changes.get("merged_into"):
            if target not in book:
                raise Refused("There is no such KC to merge it into.")
            # Merges never form chains, so that one step always leads to the KC that is shown.
            changes["merged_into"] = head = book.head(target)
            if head == key:
                raise Refused("A KC cannot be merged into itself.")
            course.kc_edits.filter(merged_into=key).update(merged_into=head)
        stored, _ = course.kc_edits.update_or_create(key=key, defaults=changes)
        if not any(getattr(stored, field) for field in EDITABLE):
            stored.delete()
        check_consistency(course, renamed=[key] if "name" in changes else [])
        step.change.summary = _summary(book, key, changes)
    return step.change


def check_consistency(course: Course, renamed: Collection[str]) -> None:
    """Refuse two KCs of one name, and a merge into a KC that is merged itself."""
    book = KcBook(course)
    for key in (key for key in renamed if book.edit(key).name):
        others = {*vocabulary(), *book.edits, *_EVIDENCE} - {key}
        if folded(book.name(key)) in (folded(book.name(other)) for other in others):
            raise Refused(f"Another KC is called “{book.name(key)}”. Merge them, or rename one.")
    for head in book.merges.values():
        if head in book.merges:
            raise Conflict(f"“{book.name(head)}” is part of a later merge. Undo that one first.")


def _summary(book: KcBook, key: str, changes: Mapping[str, Any]) -> str:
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
