"""JSON and JSONL: a list of objects, an object that holds such a list, or one on each line."""

from collections.abc import Iterator
from typing import Any

from kcportal.common.errors import Refused
from kcportal.exchange.formats import pcex
from kcportal.exchange.formats.columns import Columns, fields_of
from kcportal.exchange.formats.items import Item, Skip
from kcportal.exchange.formats.markup import NotJson, from_json
from kcportal.exchange.formats.wording import kind_named
from kcportal.uploads.files import File
from recommender.syntax.source import split_lines


def read(file: File, columns: Columns) -> Iterator[Item | Skip]:
    text = file.text()
    try:
        whole = from_json(text)
    except NotJson:
        lines = [(n, line) for n, line in enumerate(split_lines(text), 1) if line.strip()]
        if file.suffix == ".json" and not (lines and lines[0][1].rstrip().endswith("}")):
            raise
        for number, line in lines:
            yield from _row(f"line {number}", line, columns)
    else:
        for number, row in enumerate(_rows_in(whole, columns), 1):
            yield from _row(f"item {number}", row, columns)


def _rows_in(whole: Any, columns: Columns) -> list[Any]:
    """The rows of a JSON document.

    Every list that holds activities counts, and one called `challenges` says their kind.
    """

    def is_activity(row: Any) -> bool:
        return isinstance(row, dict) and (pcex.recognises(row) or "code" in columns.match([*row]))

    if is_activity(whole):
        return [whole]
    rows = []
    for name, listed in whole.items() if isinstance(whole, dict) else [("", whole)]:
        if isinstance(listed, list) and any(map(is_activity, listed)):
            kind = kind_named(name)
            for row in listed:
                lacks_kind = kind and is_activity(row) and "kind" not in columns.match([*row])
                rows.append({**row, "kind": kind} if lacks_kind else row)
    if not rows:
        raise Refused("Nothing in it has a field called code, solution or program.")
    return rows


def _row(where: str, row: Any, columns: Columns) -> Iterator[Item | Skip]:
    try:
        row = from_json(row) if isinstance(row, str) else row
        if not isinstance(row, dict):
            raise Refused("It is not a JSON object.")
        if pcex.recognises(row):
            yield from pcex.read(row, where)
        else:
            yield Item(where, fields_of(row, columns.match([*row])))
    except Refused as reason:
        yield Skip(where, str(reason))
