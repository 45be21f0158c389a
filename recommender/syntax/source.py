"""Source text: what counts as a line, and how much of it is too much."""

import re

MAX_CHARACTERS = 100_000
MAX_TREE_DEPTH = 150

_LINE_END = re.compile(r"\r\n?")
_INVISIBLE = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u202f\u3000\f\v", " ") | dict.fromkeys("\ufeff\u200b", "")
)


class UnreadableCode(ValueError):
    """The code is past a limit. The message is fit to show to its author."""


def unify_line_ends(code: str) -> str:
    return _LINE_END.sub("\n", code)


def split_lines(code: str) -> list[str]:
    """Lines as the parsers and Pygments count them, which `str.splitlines` does not."""
    return unify_line_ends(code).removesuffix("\n").split("\n")


def tidy(code: str) -> str:
    """The code with plain spaces and line ends, and every line still in its place."""
    if len(code) > MAX_CHARACTERS:
        raise UnreadableCode(f"The program is longer than {MAX_CHARACTERS:,} characters.")
    return unify_line_ends(code).translate(_INVISIBLE)


def too_deep() -> UnreadableCode:
    return UnreadableCode(f"The program nests more than {MAX_TREE_DEPTH} levels deep.")
