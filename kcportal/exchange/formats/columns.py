"""Which column of a table, or which key of a JSON object, holds which field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from kcportal.common.errors import Refused
from kcportal.common.sheets import Layout, find_columns
from kcportal.exchange.formats.guessing import guessed
from kcportal.exchange.formats.wording import names_a_solution

NAMES = {
    "id": "id, key, slug, uuid, identifier",
    "title": "title, name, =exercise, =problem",
    "kind": "kind, type",
    "topic": "topic, topic name, topic title, unit, module, chapter, week, category",
    "bundle": "bundle, bundle name, bundle id, set, set name, group",
    "language": "language, lang",
    "statement": "statement, description, prompt, instructions, question, task",
    "code": "code, source code, solution code, solution, program, source, answer",
    "url": "url, link",
    "starter": "starter, starter code, template, stub",
    "blanks": "blanks",
    "notes": "notes",
    "section": "=section",
}
# What only the portal's own exports hold, so that they import again without loss.
EXPORTED = {
    name: f"={name.replace('_', ' ')}"
    for name in (
        "blanks_in_doubt",
        "bundle_rank",
        "all_topics",
        "hold",
        "place",
        "series",
        "blocks",
        "output",
        "pictures",
    )
}
_OF_A_LOG = {
    "student": "student, student id, subject id",
    "outcome": "score, correct, grade, result",
}
# `item_id` is the id, and `course_id` is not.
_OTHER_OWNERS = "course topic set student author user file class section exit status error test"


@lru_cache(maxsize=64)
def _usual(header: tuple[str, ...]) -> dict[str, list[str]]:
    return find_columns(header, NAMES | EXPORTED, _OTHER_OWNERS.split())


def signature(header: Sequence[str]) -> str:
    return "\t".join(sorted(filter(None, header[:100])))


@dataclass
class Columns:
    chosen: Mapping[str, Any] = field(default_factory=dict)  # by a person; "" stands for none
    remembered: dict[str, dict[str, str]] = field(default_factory=dict)  # by signature
    seen: dict[str, None] = field(default_factory=dict)
    used: dict[str, str] = field(default_factory=dict)
    may_guess: bool = False  # a table among other files may be data, or students' work
    is_guessed: bool = False

    @property
    def layout(self) -> Layout:
        return Layout(self.chosen.get("header_row"), self.chosen.get("separator", ""))

    def score(self, header: Sequence[str]) -> int:
        usual = _usual(tuple(header))
        return len(usual) * ("code" in usual) + (
            self._chosen_for(header).get("code", "") in filter(None, header)
        )

    def _chosen_for(self, header: Sequence[str]) -> Mapping[str, str]:
        """Return this upload's mapping, or else the latest one whose columns are all here."""
        if chosen := {name: column for name, column in self.chosen.items() if name in NAMES}:
            return chosen
        earlier = (each for each in reversed(self.remembered.values()) if any(each.values()))
        fitting = (each for each in earlier if {*each.values()} <= {"", *header})
        return self.remembered.get(signature(header)) or next(fitting, {})

    def guess(self, cells: Mapping[str, Sequence[str]], known: Mapping[str, str]) -> dict[str, str]:
        """Columns for the fields that no name gave one, unless a person has chosen."""
        if not self.may_guess or self._chosen_for(list(cells)):
            return {}
        found = guessed(cells, known)
        self.used |= found
        self.is_guessed |= bool(found)
        return found

    def match(self, header: Sequence[str]) -> dict[str, str]:
        """The column of each field."""
        self.seen |= dict.fromkeys(filter(None, header[:100]))
        if len(find_columns(header, _OF_A_LOG)) == len(_OF_A_LOG) and not self._chosen_for(header):
            raise Refused("It looks like a log of students' attempts. Upload it under Students.")
        found = _usual(tuple(header)) | {
            name: [column] if column else []
            for name, column in self._chosen_for(header).items()
            if column in ("", *header)
        }
        for name, columns in found.items():
            if len(columns) > 1:
                raise Refused(f"Its {name} could be in either column, {' or '.join(columns[:2])}.")
        matched = {name: columns[0] for name, columns in found.items() if columns}
        self.used |= matched
        return matched


def fields_of(row: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    fields = {name: row.get(column, "") for name, column in columns.items()}
    # In most tables that have one, this column holds remarks and not explanations by line.
    if isinstance(notes := fields.get("notes"), str) and not notes.lstrip().startswith("{"):
        del fields["notes"]
    if "hold" not in fields:  # in another's table, these may mean anything
        fields.pop("blocks", None)
        fields.pop("output", None)
    if "kind" not in fields and names_a_solution(columns.get("code", "")):
        fields["kind"] = "challenge"
    if str(fields.get("kind")).casefold().startswith("pcex"):
        fields["kind"] = "challenge" if "challenge" in fields["kind"].casefold() else "example"
        if isinstance(fields.get("statement"), str):
            fields["statement"] = fields["statement"].replace("\\n", "\n")
    return fields
