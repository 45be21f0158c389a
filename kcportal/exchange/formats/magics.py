"""IPython's additions to Python, turned into comments so that every line keeps its place."""

import re

_RUNS_PYTHON = re.compile(r"%%(time|timeit|capture|prun|writefile +\S+\.py)\b")
_MAGIC = re.compile(r"([ \t]*)(?:(\w[\w, ]*=) *)?([%!?].*|[\w.]+\?\??[ \t]*)$", re.MULTILINE)
_TOKEN = re.compile(
    r"""\#[^\n]*|("{3}|'{3})(?:\\.|.)*?(?:\1|\Z)|(["'])(?:\\.|(?!\2)[^\n])*\2?|\\\n|[][(){}\n]""",
    re.DOTALL,
)


def without_magics(cell: str) -> str:
    if cell.lstrip().startswith("%%") and not _RUNS_PYTHON.match(cell.lstrip()):
        return "\n".join(f"# {line}" for line in cell.split("\n"))
    pieces, at = [], 0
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
    """A line inside brackets or a string may start with `%`, and is no magic."""
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(cell)
