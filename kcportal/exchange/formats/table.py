"""CSV, TSV and xlsx: an activity on each row."""

from collections.abc import Iterator
from itertools import chain, islice

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.sheets import Sheet, read_delimited, sheet_of
from kcportal.common.tables import as_written
from kcportal.common.workbooks import worksheets
from kcportal.courses.holds import Hold
from kcportal.exchange.formats.columns import Columns, fields_of
from kcportal.exchange.formats.items import Item, Skip
from kcportal.uploads.files import File, unzip

_ROWS_TO_GUESS_FROM = 50


def read_text(file: File, columns: Columns) -> Iterator[Item | Skip]:
    sheet = read_delimited(file.text(stray="\0"), columns.score, columns.layout)
    return _items(sheet, columns, "row")


def read_workbook(file: File, columns: Columns) -> Iterator[Item | Skip]:
    data = file.read()
    unzip(data)  # a workbook is a zip, and has to keep to the same limits
    for name, rows in worksheets(data):
        try:
            yield from _items(sheet_of(rows, columns.score, columns.layout), columns, f"{name} row")
        except PastLimit:
            raise
        except Refused as reason:
            yield Skip(f"sheet {name}", str(reason))


def _items(sheet: Sheet, columns: Columns, row_name: str) -> Iterator[Item | Skip]:
    matched = columns.match(sheet.header)
    top = list(islice(sheet.rows, _ROWS_TO_GUESS_FROM))
    doubt = {}
    if "code" not in matched and not matched.keys() >= {"statement", "kind"}:
        sample = [dict(zip(sheet.header, row, strict=False)) for _, row in top]
        by_column = {name: [row.get(name, "") for row in sample] for name in sheet.header[:100]}
        matched |= columns.guess(by_column, matched)
        if "code" not in matched:
            raise Refused("It has no column called code, solution or program.")
        if "kind" not in matched:  # the column's name may say, in other words, that it has answers
            doubt = {"doubt": Hold.KIND}
    for number, row in chain(top, sheet.rows):
        if any(map(str.strip, row[len(sheet.header) :])):
            yield Skip(f"{row_name} {number}", "It has more cells than the header has columns.")
        elif any("\0" in cell for cell in row):
            yield Skip(f"{row_name} {number}", "It holds a byte that is not text.")
        else:
            cells = dict(zip(sheet.header, map(as_written, row), strict=False))
            yield Item(f"{row_name} {number}", fields_of(cells, matched) | doubt)
