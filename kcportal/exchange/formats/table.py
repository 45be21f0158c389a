"""CSV and TSV."""

from collections.abc import Iterator

from kcportal.common.errors import Refused
from kcportal.common.sheets import read_delimited
from kcportal.common.tables import as_written
from kcportal.exchange.formats.columns import match_columns
from kcportal.exchange.records import Item


def read(text: str) -> Iterator[Item]:
    header, rows = read_delimited(text, lambda row: len(match_columns(row)))
    columns = match_columns(header)
    if "code" not in columns:
        raise Refused("It has no column called code.")
    for number, row in rows:
        cells = dict(zip(header, map(as_written, row), strict=False))
        if any(map(str.strip, row[len(header) :])):
            yield Item(f"row {number}", "It has more cells than the header has columns.")
        else:
            yield Item(f"row {number}", {f: cells.get(name, "") for f, name in columns.items()})
