"""Reading a table as people save it: any usual separator, and titles or gaps around the header."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress, filterfalse, islice
from typing import NamedTuple

from kcportal.common.errors import Refused

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_MAX_COLUMNS = 200
_LOOKS_LIKE_CODE = re.compile(r"=|\w\(")
_A_PROGRAM = re.compile(r"\w ?=|\bprint\w* ?[(\"]|[;{:)]\r?\n")
_SHARE_OF_EVEN_ROWS = 0.8
_LINE = re.compile(r"[^\r\n]+(?:\r\n|\r|\n)?|\r\n|\r|\n")

# The default of 128 kB would sink a whole table for one long cell; the upload limit bounds it.
csv.field_size_limit(2**31 - 1)

# How much a row looks like the header that is wanted: 0 for not at all.
HeaderScore = Callable[[Sequence[str]], int]


class Sheet(NamedTuple):
    header: list[str]
    rows: Iterator[tuple[int, list[str]]]  # numbered as a spreadsheet would; none is empty


class Layout(NamedTuple):
    """What a person has said of a table. The rest is found."""

    header_row: int | None = None
    separator: str = ""


UNKNOWN_LAYOUT = Layout()


def words_of(column: str) -> list[str]:
    """The words of a column's name.

    `Item code`, `item_code` and `ItemCode` all give the same words.
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", column))
    return re.findall(r"[^\W_]+", spaced.casefold())


def find_columns(
    header: Sequence[str], names: Mapping[str, str], other_owners: Collection[str] = ()
) -> dict[str, list[str]]:
    """The best columns for each field that has any. `names` gives its usual names, best first.

    A column may put a prefix before a name, unless that prefix is among `other_owners`
    or the name is written with `=` before it.
    """
    fits = []
    for column in filterfalse(_LOOKS_LIKE_CODE.search, header[:_MAX_COLUMNS]):
        words = words_of(column[:100])
        options = []
        for field, usual in names.items():
            for rank, name in enumerate(map(str.split, usual.split(", "))):
                if "".join(words) == "".join(name).removeprefix("="):
                    options.append((0, -len(name), rank, field))
                elif words[-len(name) :] == name and words[-len(name) - 1] not in other_owners:
                    options.append((1, -len(name), rank, field))
        if options:
            prefixed, _, rank, field = min(options)
            fits.append((field, (rank, prefixed), column))
    best = {field: min(fit for f, fit, _ in fits if f == field) for field, _, _ in fits}
    return {field: [c for f, fit, c in fits if (f, fit) == (field, best[field])] for field in best}


def sheet_of(
    rows: Iterable[list[str]], score: HeaderScore, layout: Layout = UNKNOWN_LAYOUT
) -> Sheet:
    first = layout.header_row or 1
    numbered = (
        (n, row) for n, row in enumerate(rows, 1) if n >= first and any(map(str.strip, row))
    )
    top = list(islice(numbered, _ROWS_ABOVE_HEADER))
    if not top:
        raise Refused(f"The table is empty{f' from row {first} on' if first > 1 else ''}.")
    at = 0 if layout.header_row else _header_among([row for _, row in top], score)
    header = [name.strip() for name in top[at][1]]
    body = (each for part in (top[at + 1 :], numbered) for each in part if each[1] != top[at][1])
    return Sheet(header, body)


def _header_among(rows: Sequence[list[str]], score: HeaderScore) -> int:
    """The first wide row that fits. A title is narrow, and a row of data may fit by chance."""
    widths = [sum(map(bool, map(str.strip, row))) for row in rows]
    wide = [at for at, width in enumerate(widths) if width >= 0.6 * max(widths)]
    is_data = (any(_A_PROGRAM.search(cell[:2000]) for cell in rows[at]) for at in wide[1:])
    end = next(compress(wide[1:], is_data), len(rows))
    fits = [score(row) for row in rows[:end]]
    # Below another wide row, one telling word is not enough.
    fits = [
        0 if at in wide[1:] and fit == 1 and at - 1 in wide else fit for at, fit in enumerate(fits)
    ]
    fitting = (at for at in wide if at < end and fits[at])
    return next(fitting, fits.index(max(fits)) if any(fits) else wide[0])


def read_delimited(text: str, score: HeaderScore, layout: Layout = UNKNOWN_LAYOUT) -> Sheet:
    def fit(separator: str) -> tuple[bool, int, int]:
        """The right separator makes rows as long as the header, whatever its names are."""
        header, rows = sheet_of(_rows(text[:100_000], separator, strict=False), score, layout)
        even = [len(row) == len(header) > 1 for _, row in islice(rows, 50)]
        return sum(even) > _SHARE_OF_EVEN_ROWS * len(even), score(header), len(header)

    separator = layout.separator or max(_SEPARATORS, key=fit)
    return sheet_of(_rows(text, separator, strict=True), score, layout)


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = (line[0] for line in _LINE.finditer(text))  # StringIO would copy it at 4 bytes a letter
    # A space after a separator is padding if the first line has one after each.
    top = text[:2000].lstrip().partition("\n")[0]
    padded = top.count(separator) == top.count(f"{separator} ") > 1
    reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=padded)
    number = 0
    try:
        for number, row in enumerate(reader, 1):  # noqa: B007
            yield row
    except csv.Error as error:
        raise Refused(f"Row {number + 1} has a quotation mark out of place ({error}).") from error
