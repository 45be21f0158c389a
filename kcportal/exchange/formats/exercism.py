"""An Exercism track. Its visible source files are stubs, and the solutions are under `.meta`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from kcportal.common.errors import Refused
from kcportal.exchange.formats.layout import left_out, readable
from kcportal.exchange.formats.markup import from_json, laid_out_as
from kcportal.exchange.records import Item, Skip
from kcportal.uploads.files import File
from recommender.syntax import LANGUAGES

_SOLUTION = re.compile(r"\.meta/(exemplar\.py|example\.py|src/reference/java/.+\.java)")
_LANGUAGE_OF = {language.suffix: name for name, language in LANGUAGES.items()}


def read(files: Mapping[PurePosixPath, File]) -> Iterator[Item | Skip]:
    configs = [path for path in files if path.name == "config.json"]
    if not configs:
        return
    config = min(configs, key=lambda path: len(path.parts))
    exercises: dict[tuple[str, ...], dict[str, File]] = defaultdict(dict)
    for path, file in files.items():
        if path.is_relative_to(config.parent / "exercises"):
            parts = path.relative_to(config.parent / "exercises").parts
            exercises[parts[:2]]["/".join(parts[2:])] = file
    if not any(name.startswith(".meta/") for own in exercises.values() for name in own):
        return
    with laid_out_as("an Exercism track"):
        listed = from_json(files[config].text())["exercises"]
        for section in ("concept", "practice"):
            for entry in listed.get(section, []):
                slug = entry["slug"].strip()
                try:
                    yield _exercise(entry, exercises[section, slug])
                except Refused as reason:
                    yield Skip(slug, str(reason))


def _exercise(entry: dict[str, Any], own: dict[str, File]) -> Item:
    if entry.get("status") in ("deprecated", "wip"):
        raise Refused(f"Its status is {entry['status']}.")
    if not (solutions := [file for name, file in own.items() if _SOLUTION.fullmatch(name)]):
        raise Refused("It has no Python or Java solution under .meta.")
    suffix, instructions = solutions[0].suffix, own.get(".docs/instructions.md")
    stubs = [
        f for name, f in own.items() if f.suffix == suffix and not left_out(PurePosixPath(name))
    ]
    concepts = entry.get("concepts") or entry.get("practices") or [""]
    fields = {
        "id": entry["slug"],
        "title": entry.get("name"),
        "kind": "challenge",
        "topic": readable(concepts[0]),
        "language": _LANGUAGE_OF[suffix],
        "statement": re.sub(r"^# Instructions\s*", "", instructions.text()) if instructions else "",
        "code": "\n".join(file.text() for file in solutions),
        "starter": "\n".join(file.text() for file in stubs),
    }
    return Item(entry["slug"], fields)
