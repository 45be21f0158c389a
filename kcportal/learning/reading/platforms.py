"""The tables that CodeRunner, Runestone and Dodona export, each turned into a plain log."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from kcportal.common.errors import Refused
from kcportal.common.sheets import Sheet, read_delimited
from kcportal.common.text import decode
from kcportal.learning.reading.cells import times_in
from kcportal.learning.reading.columns import personal_columns
from kcportal.learning.reading.progsnap import MAX_CODE_BYTES
from kcportal.uploads.files import File

PLAIN_COLUMNS = ["student", "name", "problem", "time", "score", "max score", "code"]

_TEST_RESULT = re.compile(r"percent:([\d.]+)")
_NOT_JUDGED = {"", "queued", "running", "internal error", "unknown"}
_RUNESTONE_CODE = {"acid", "code", "sid", "timestamp"}
_SAVED_WITHIN = timedelta(seconds=60)  # of the test that was run on it

Record = dict[str, str]  # a row, by the names of its columns in lower case
Rows = Iterator[tuple[int, list[str]]]


def is_an_export(header: Sequence[str]) -> bool:
    names = {name.casefold() for name in header}
    return any(columns <= names for columns in [*_READERS, _RUNESTONE_CODE])


def as_a_plain_log(sheet: Sheet, file: File, files: Sequence[File]) -> Sheet | None:
    """The sheet with a row for each attempt. Runestone's table of code only serves another."""
    names = {name.casefold() for name in sheet.header}
    for columns, read in _READERS.items():
        if columns <= names:
            return Sheet(PLAIN_COLUMNS, read(_records(sheet), file, files))
    if not names >= _RUNESTONE_CODE:
        return sheet
    if len(files) == 1:
        raise Refused("It has Runestone's code, and no results. Add the course's useinfo file.")
    return None


def _records(sheet: Sheet) -> Iterator[tuple[int, Record]]:
    header = [name.casefold() for name in sheet.header]
    personal = personal_columns(sheet.header)
    for number, cells in sheet.rows:
        record = defaultdict(str, zip(header, cells, strict=False))
        # A name is taken out of the code word by word, and an address's domain is nobody's name.
        record["names"] = " ".join(
            cells[at].partition("@")[0] for at in personal if at < len(cells)
        )
        yield number, record


def _coderunner(records: Iterable[tuple[int, Record]], *_: object) -> Rows:
    """Read CodeRunner's row for each datum of a step. A precheck runs only some tests."""
    steps: dict[str, tuple[int, Record]] = {}
    for number, record in records:
        step = steps.setdefault(record["attemptstepid"], (number, record))[1]
        step[f"datum {record['qasdname']}"] = record["value"]
    for number, step in steps.values():
        score = step["datum -_rawfraction"]
        if score and not step["datum -precheck"]:
            student = step["email"] or step["hashed_email"]
            code = step["datum answer"]
            yield (
                number,
                [student, step["names"], step["qname"], step["timestamp"], score, "", code],
            )


def _dodona(records: Iterable[tuple[int, Record]], file: File, files: Sequence[File]) -> Rows:
    """Each row names the file of its code. Two exercises of one name are told apart by number."""
    by_path = {each.path: each for each in files}
    numbers: dict[str, str] = {}
    for number, record in records:
        if record["status"] in _NOT_JUDGED:
            continue
        name = record["name_en"] or record["name_nl"]
        if numbers.setdefault(name, record["exercise_id"]) != record["exercise_id"]:
            name = f"{name} ({record['exercise_id']})"
        code = ""
        with suppress(KeyError, Refused):
            code = decode(by_path[file.path.parent / record["filename"]].read(MAX_CODE_BYTES))
        score = str(int(record["status"] == "correct"))
        student = record["username"] or record["email"]
        yield number, [student, record["names"], name, record["created_at"], score, "", code]


def _runestone(records: Iterable[tuple[int, Record]], _: File, files: Sequence[File]) -> Rows:
    """A run of the unit tests is an attempt. Its code is the one that was saved nearest in time."""
    tests = [(number, record) for number, record in records if record["event"] == "unittest"]
    times = times_in({record["timestamp"] for _, record in tests})
    saved = _saved_code(files)
    for number, test in tests:
        result = _TEST_RESULT.search(test["act"])
        code = _nearest(saved.get((test["sid"], test["div_id"]), []), times[test["timestamp"]])
        score = f"{result[1]}%" if result else ""
        yield number, [test["sid"], "", test["div_id"], test["timestamp"], score, "", code]


def _saved_code(files: Sequence[File]) -> dict[tuple[str, str], list[tuple[datetime, str]]]:
    saved = defaultdict(list)
    for file in files:
        if file.suffix == ".csv" and "code" in file.path.stem.casefold():
            sheet = read_delimited(file.text(), lambda row: len(_RUNESTONE_CODE.intersection(row)))
            records = [record for _, record in _records(sheet) if record["acid"]]
            times = times_in({record["timestamp"] for record in records})
            for record in records:
                if time := times[record["timestamp"]]:
                    saved[record["sid"], record["acid"]].append((time, record["code"]))
    return {key: sorted(versions) for key, versions in saved.items()}


def _nearest(versions: list[tuple[datetime, str]], time: datetime | None) -> str:
    if not (time and versions):
        return ""
    at = bisect_left(versions, (time, ""))
    saved_at, code = min(versions[max(0, at - 1) : at + 1], key=lambda each: abs(each[0] - time))
    return code if abs(saved_at - time) <= _SAVED_WITHIN else ""


_READERS: dict[
    frozenset[str], Callable[[Iterable[tuple[int, Record]], File, Sequence[File]], Rows]
] = {
    frozenset({"attemptstepid", "qasdname", "qname", "value"}): _coderunner,
    frozenset({"filename", "status", "created_at", "name_en"}): _dodona,
    frozenset({"sid", "event", "act", "div_id"}): _runestone,
}
