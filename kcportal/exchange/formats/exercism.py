"""An Exercism track. Its visible source files are stubs, and the solutions are under `.meta`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from kcportal.common.errors import Refused
from kcportal.exchange.formats.clutter import is_named_as_a_test, left_out
from kcportal.exchange.formats.documents.markdown import statement_of
from kcportal.exchange.formats.headers import HEADER_SUFFIXES
from kcportal.exchange.formats.items import Item, Skip
from kcportal.exchange.formats.layout import readable
from kcportal.exchange.formats.markup import from_json, laid_out_as
from kcportal.exchange.formats.source import language_of_file
from kcportal.uploads.files import File
from recommender.syntax import BY_SUFFIX

_HEADING = re.compile(r"^# (Instructions|Introduction).*\s*", re.IGNORECASE)
_SOLUTION = re.compile(r"\.meta/(exemplar|example|proof\.ci|src/reference/.+)\.\w+")


def owns(path: PurePosixPath) -> bool:
    """Whether a file belongs to the track.

    Besides its exercises, a track holds only its own documents and tools.
    """
    return True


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
    # Headers come first, as a compiler reads them.
    programs = sorted(
        (name for name, file in own.items() if file.suffix in BY_SUFFIX),
        key=lambda name: own[name].suffix not in HEADER_SUFFIXES,
    )
    if not (solutions := [own[name] for name in programs if _SOLUTION.fullmatch(name)]):
        raise Refused("It has no solution under .meta in a language that the portal reads.")
    stubs = [own[name] for name in programs if _is_stub(name, own)]
    documents = (own.get(f".docs/instructions{part}.md") for part in ("", ".append"))
    statement = statement_of("\n".join(_HEADING.sub("", each.text()) for each in documents if each))
    code = "\n".join(file.text() for file in solutions)
    # A solution may be all header, and a stub then says which language it is in.
    suffixes = [file.suffix for file in solutions + stubs if file.suffix not in HEADER_SUFFIXES]
    concepts = entry.get("concepts") or entry.get("practices")
    # Most tracks only say what it builds on, with the most advanced concept last.
    concepts = concepts or entry.get("prerequisites", [])[::-1] or entry.get("topics") or [""]
    fields = {
        "id": entry["slug"],
        "title": entry.get("name"),
        "kind": "challenge",
        "topic": readable(concepts[0]),
        "language": language_of_file(next(iter(suffixes), solutions[0].suffix), code),
        "statement": statement,
        "code": code,
        "starter": "\n".join(file.text() for file in stubs),
    }
    return Item(entry["slug"], fields)


def _is_stub(name: str, own: dict[str, File]) -> bool:
    """Whether a file is one that students edit.

    The files that students edit are listed, and others beside them are helpers.
    """
    config = own.get(".meta/config.json")
    if listed := config and from_json(config.text()).get("files", {}).get("solution"):
        return name in listed
    return not left_out(PurePosixPath(name)) and not is_named_as_a_test(PurePosixPath(name))
