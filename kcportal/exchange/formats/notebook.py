"""Jupyter notebooks: nbgrader solutions become challenges, and the rest is split at headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.text import slugify

from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.layout import readable
from kcportal.exchange.formats.magics import without_magics
from kcportal.exchange.formats.markup import from_json, laid_out_as
from kcportal.exchange.records import Item, Skip
from kcportal.uploads.files import File
from recommender.syntax.source import MAX_CHARACTERS, unify_line_ends

_HEADING = re.compile(r"#{1,6} +(.+)")
_SET_UP = re.compile(r"\s*(#|import |from |$)")


@dataclass
class _Section:
    title: str
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


def read(file: File, columns: Columns) -> Iterator[Item | Skip]:
    with laid_out_as("a notebook"):
        notebook = from_json(file.text())
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language") or "python"
        used = Counter[str]()
        for each in _activities(notebook["cells"], readable(file.path.stem), language):
            if isinstance(each, Item):
                used[name := slugify(each.source, allow_unicode=True)[:80]] += 1
                key = f"{file.path}#{name}" + (f"~{used[name]}" if used[name] > 1 else "")
                each = each._replace(fields={**each.fields, "id": key, "language": language})
            yield each


def _activities(cells: list[dict[str, Any]], name: str, language: str) -> Iterator[Item | Skip]:
    section, above = _Section(name), ""
    for cell in cells:
        text = unify_line_ends("".join(cell["source"]))[: MAX_CHARACTERS + 1]
        grading = cell.get("metadata", {}).get("nbgrader", {})
        if cell["cell_type"] == "markdown" and not grading.get("solution"):
            above, in_fence = "", False
            for line in text.split("\n"):
                in_fence ^= line.startswith("```")
                if not in_fence and (heading := _HEADING.match(line)):
                    yield from _example(section)
                    section, above = _Section(heading[1].strip("# ")), ""
                else:
                    section.prose.append(line)
                    above += f"{line}\n"
        elif cell["cell_type"] == "code":
            code = without_magics(text) if language.casefold() == "python" else text
            if grading.get("solution") or "BEGIN SOLUTION" in code:
                yield _challenge(code, str(grading.get("grade_id", "")), section.title, above)
            elif grading.get("grade") or "BEGIN HIDDEN TESTS" in code:
                yield Skip(str(grading.get("grade_id", section.title)), "It is a test.")
            elif code.strip():
                section.code.append(code.rstrip())
    yield from _example(section)


def _example(section: _Section) -> Iterator[Item | Skip]:
    code = "\n\n".join(section.code)
    if not all(map(_SET_UP.match, code.split("\n"))):
        fields = {"title": section.title, "statement": "\n".join(section.prose), "code": code}
        yield Item(section.title, fields)
    elif code:
        yield Skip(section.title, "It holds only imports and magics.")


def _challenge(cell: str, grade_id: str, heading: str, statement: str) -> Item | Skip:
    if "YOUR CODE HERE" in cell and "NotImplementedError" in cell and "BEGIN SOLUTION" not in cell:
        return Skip(grade_id or heading, "It is a student's copy, with no solution.")
    code, starter, hidden = [], [], ""
    for line in cell.split("\n"):
        if marker := re.search(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)", line):
            hidden = marker[2] if marker[1] == "BEGIN" else ""
            if hidden == "SOLUTION":
                starter.append(line.replace(marker[0], "YOUR CODE HERE"))
        else:
            code += [line] * (hidden != "HIDDEN TESTS")
            starter += [line] * (not hidden)
    fields = {
        "title": heading
        if grade_id.startswith("cell-") or not grade_id
        else f"{heading}: {grade_id}",
        "kind": "challenge",
        "statement": statement,
        "code": "\n".join(code),
        # Without markers, the whole cell is the solution.
        "starter": "\n".join(starter) if "BEGIN SOLUTION" in cell else "",
    }
    return Item(grade_id or heading, fields)
