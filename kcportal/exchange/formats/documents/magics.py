"""IPython's additions to Python, turned into comments so that every line keeps its place."""

import re
import textwrap

from recommender.syntax.python_source import LAYOUT_TOKEN

_WRITES_PYTHON = re.compile(r"%%(writefile|file) +\S+\.py\b")
_MAGIC = re.compile(r"([ \t]*)(?:(\w[\w, ]*=) *)?([%!?].*|[\w.]+\?\??[ \t]*)$", re.MULTILINE)
# IPython takes these without their `%`.
_BARE = re.compile(
    r"^(?=(pip|conda|cd|mkdir|ls|cat|rm|cp|mv) +[\w./~-]+( .*)?$|(ls|pwd)$)", re.MULTILINE
)
_TIMED = re.compile(r"^([ \t]*)%(?:time|timeit|prun)(?: +-[a-z] ?\d*)* +", re.MULTILINE)
_CONTINUED = re.compile(r"^[%!](?:.*\\\n)+", re.MULTILINE)
_SHELLS = re.compile(
    r"%%(bash|sh|script|html|javascript|js|latex|markdown|sql|svg|writefile|file|perl|ruby|R)\b"
)


def without_magics(cell: str) -> str:
    """A notebook cell's plain Python. A cell magic that a book defines itself wraps real code."""
    if _SHELLS.match(cell.lstrip()) and not _WRITES_PYTHON.match(cell.lstrip()):
        return "\n".join(f"# {line}" for line in cell.split("\n"))
    if cell.startswith("%%"):
        first_line, _, body = cell.partition("\n")
        cell = f"{first_line}\n{textwrap.dedent(body)}"
    cell = _CONTINUED.sub(lambda found: found[0].replace("\n", "\n!"), cell)
    cell = _TIMED.sub(r"\1", cell)
    if "\n" not in cell.strip():
        cell = _BARE.sub("%", cell)
    pieces = []
    at = 0
    while at < len(cell):
        if magic := _MAGIC.match(cell, at):
            indent, target, command = magic.groups()
            stand_in = f"{target} None  " if target else "pass  " if indent else ""
            pieces.append(f"{indent}{stand_in}# {command}")
            at = magic.end()
        end = _end_of_statement(cell, at)
        pieces.append(cell[at:end])
        at = end
    return "".join(pieces)


def _end_of_statement(cell: str, start: int) -> int:
    """Where the statement that starts here ends.

    A line inside brackets or a string may start with `%`, and is no magic.
    """
    depth = 0
    for token in LAYOUT_TOKEN.finditer(cell, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0].startswith("\n") and depth <= 0:
            return token.start() + 1
    return len(cell)
