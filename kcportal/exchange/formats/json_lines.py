"""JSONL: an object on each line."""

import json
from collections.abc import Iterator

from kcportal.exchange.formats.columns import match_columns
from kcportal.exchange.records import Item
from recommender.syntax.source import split_lines


def read(text: str) -> Iterator[Item]:
    for number, line in enumerate(split_lines(text), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if isinstance(row, dict):
            columns = match_columns(list(row))
            yield Item(f"line {number}", {field: row[name] for field, name in columns.items()})
        else:
            yield Item(f"line {number}", "It is not a JSON object.")
