"""Reading a table as people save it: any usual separator, and titles or gaps around the header."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice
from typing import NamedTuple

from kcportal.common.errors import Refused

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_MAX_COLUMNS = 200
_LOOKS_LIKE_CODE = re.compile(r"=|\w\(")
_LINE = re.compile(r"[^\r\n]+(?:\r\n|\r|\n)?|\r\n|\r|\n")

# The default of 128 kB would sink a whole table for one long cell; the upload limit bounds it.
csv.field_size_limit(2**31 - 1)

# How much a row looks like the header that is wanted: 0 for not at all.
HeaderScore = Callable[[Sequence[str]], int]


class Sheet(NamedTuple):
    header: list[str]
    rows: Iterator[tuple[int, list[str]]]  # numbered as a spreadsheet would; none is empty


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


def sheet_of(rows: Iterable[list[str]], score: HeaderScore) -> Sheet:
    numbered = ((n, row) for n, row in enumerate(rows, 1) if any(map(str.strip, row)))
    top = list(islice(numbered, _ROWS_ABOVE_HEADER))
    if not top:
        raise Refused("The table is empty.")
    # The first wide row that fits. A row of data may fit better by chance, and a title is narrow.
    widths = [sum(map(bool, map(str.strip, row))) for _, row in top]
    fits = [score(row) for _, row in top]
    wide = [at for at, width in enumerate(widths) if width >= 0.6 * max(widths)]
    at = next((at for at in wide if fits[at]), fits.index(max(fits)) if any(fits) else wide[0])
    header = [name.strip() for name in top[at][1]]
    body = (each for part in (top[at + 1 :], numbered) for each in part if each[1] != top[at][1])
    return Sheet(header, body)


def read_delimited(text: str, score: HeaderScore) -> Sheet:
    def fit(separator: str) -> tuple[int, int]:
        header = sheet_of(_rows(text[:100_000], separator, strict=False), score).header
        return score(header), len(header)

    return sheet_of(_rows(text, max(_SEPARATORS, key=fit), strict=True), score)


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
