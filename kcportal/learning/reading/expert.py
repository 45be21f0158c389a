"""An expert's Q-matrix: a row for each problem and a column of ticks for each KC, or a list."""

import re
from collections import defaultdict

from kcportal.common.errors import Refused
from kcportal.common.sheets import Sheet, find_columns
from kcportal.common.tables import as_written
from kcportal.common.text import one_line
from kcportal.learning.reading.cells import identifier, number
from kcportal.learning.reading.columns import columns_in

MAX_KCS = 200
_A_PERSON = re.compile(r"@|\d{4}")
_TICKS = ("x", "✓")


def read_expert_tags(sheet: Sheet) -> dict[str, list[str]]:
    header = sheet.header
    known = columns_in(sheet.header)
    rows = [dict(zip(header, row, strict=False)) for _, row in sheet.rows]
    problem = known["problem"][0]
    listed = find_columns(header, {"kc": "kc, kcs, skill, skills, concept, concepts"}).get("kc", [])
    apart = {problem, *known.get("assignment", []), ""}
    ticked = [
        n
        for n in header[: 2 * MAX_KCS]
        if n not in apart and all(_tick(r.get(n, "")) is not None for r in rows)
    ]
    if not listed and len({row.get(problem) for row in rows}) < len(rows):
        raise Refused("It has several rows for one problem, and no column for the student.")
    tags: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        names = [as_written(name) for name in ticked if _tick(row.get(name, ""))]
        if listed and listed[0] not in ticked:
            names = row.get(listed[0], "").replace(";", ",").split(",")
        if key := identifier(as_written(row.get(problem, ""))):
            tags[key] |= dict.fromkeys(filter(None, (one_line(name)[:100] for name in names)))
    kcs = {kc for each in tags.values() for kc in each}
    if not 0 < len(kcs) <= MAX_KCS:
        raise Refused(
            f"It has no column for the student, and is no Q-matrix of 1 to {MAX_KCS} KCs."
        )
    if any(_A_PERSON.search(kc) for kc in kcs):
        raise Refused("It seems to have a column for each student. Give it a row for each attempt.")
    return {key: list(each) for key, each in tags.items()}


def _tick(cell: str) -> bool | None:
    if not identifier(cell) or cell.strip().casefold() in _TICKS:
        return bool(identifier(cell))
    return {0.0: False, 1.0: True, None: None}.get(number(cell))
