"""Which column of a table, or which key of a JSON object, holds which field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from kcportal.common.errors import Refused
from kcportal.common.sheets import find_columns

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
}
# What only the portal's own exports hold, so that they import again without loss.
EXPORTED = {
    name: f"={name.replace('_', ' ')}"
    for name in ("blanks_in_doubt", "bundle_rank", "all_topics", "hold")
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
    chosen: Mapping[str, str] = field(default_factory=dict)  # by a person; "" stands for none
    remembered: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by signature
    seen: dict[str, None] = field(default_factory=dict)
    used: dict[str, str] = field(default_factory=dict)

    def score(self, header: Sequence[str]) -> int:
        usual = _usual(tuple(header))
        return len(usual) * ("code" in usual) + (
            self._chosen_for(header).get("code", "") in filter(None, header)
        )

    def _chosen_for(self, header: Sequence[str]) -> Mapping[str, str]:
        return self.chosen or self.remembered.get(signature(header), {})

    def match(self, header: Sequence[str]) -> dict[str, str]:
        """The column of each field."""
        self.seen |= dict.fromkeys(filter(None, header[:100]))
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
    if str(fields.get("kind")).casefold().startswith("pcex"):
        fields["kind"] = "challenge" if "challenge" in fields["kind"].casefold() else "example"
        if isinstance(fields.get("statement"), str):
            fields["statement"] = fields["statement"].replace("\\n", "\n")
    return fields
