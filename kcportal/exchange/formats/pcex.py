"""PCEX JSON: a program, or a bundle of them."""

from collections.abc import Iterator
from typing import Any

from kcportal.exchange.formats.items import Item
from kcportal.exchange.formats.markup import laid_out_as


def recognises(thing: dict[str, Any]) -> bool:
    return "lineList" in thing or "activityGoals" in thing or _is_from_the_editor(thing)


def _is_from_the_editor(thing: dict[str, Any]) -> bool:
    return "code" in thing and "name" in thing and isinstance(thing.get("lines"), dict)


def read(thing: dict[str, Any], where: str) -> Iterator[Item]:
    with laid_out_as("PCEX JSON"):
        if _is_from_the_editor(thing):
            yield Item(f"{where} ({thing['name']})", _editors_fields(thing))
            return
        for program in thing.get("activityGoals", [thing]):
            inherited = {
                name: thing[name] for name in ("activityName", "language") if name in thing
            }
            yield Item(f"{where} ({program['name']})", _fields(inherited | program))


def _editors_fields(program: dict[str, Any]) -> dict[str, Any]:
    lines = program["lines"]
    blanks = [number for number, line in lines.items() if line.get("blank")]
    notes = {
        number: "\n".join(comment.get("content", "") for comment in line.get("comments", []))
        for number, line in lines.items()
    }
    return {
        "id": program.get("id"),
        "title": program["name"],
        "kind": "challenge" if blanks else "example",
        "language": program.get("language"),
        "statement": program.get("description"),
        "code": program["code"],
        "blanks": blanks,
        "notes": {number: note for number, note in notes.items() if note.strip()},
    }


def _fields(program: dict[str, Any]) -> dict[str, Any]:
    lines = sorted(program["lineList"], key=lambda line: int(line["number"]))
    place = {line["number"]: at for at, line in enumerate(lines, 1)}
    # Some files indent their lines, and others only give the level.
    is_indented = any(line["content"][:1].isspace() for line in lines)
    indents = [
        "" if is_indented else "    " * min(int(line.get("indentLevel") or 0), 50) for line in lines
    ]
    blanks = [blank.get("line", blank)["number"] for blank in program.get("blankLineList", [])]
    is_example = program.get("fullyWorkedOut", not blanks)
    return {
        "id": program.get("id") or f"{program.get('activityName', '')}/{program['name']}",
        "title": program["name"],
        "kind": "example" if is_example else "challenge",
        "bundle": program.get("activityName"),
        "language": program.get("language"),
        "statement": program.get("goalDescription", "").replace("\\n", "\n"),
        "code": "".join(
            f"{i}{line['content'].rstrip()}\n" for i, line in zip(indents, lines, strict=True)
        ),
        "blanks": [] if is_example else [place[number] for number in blanks if number in place],
        "notes": {
            place[line["number"]]: note
            for line in lines
            if (note := "\n".join(line.get("commentList", [])).strip())
        },
    }
