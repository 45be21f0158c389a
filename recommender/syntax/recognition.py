"""Which language a text is in, where nothing says so."""

import re
from collections.abc import Sequence

from recommender.syntax.languages import LANGUAGES, Language
from recommender.syntax.source import tidy

_CHARACTERS_READ = 2_000
_COST_OF_AN_ERROR = 10  # beside the characters that the parser had to skip


def likely_language(code: str, usual: Sequence[str] = ()) -> str:
    """The language whose telltales the code has and whose parser it suits.

    `usual` ones win a tie.
    """
    code = tidy(code)
    sample = code if len(code) <= _CHARACTERS_READ else code[:_CHARACTERS_READ].rpartition("\n")[0]
    has_semicolons = bool(re.search(r"[;{]\s*$", sample, re.MULTILINE))

    def promise(language: Language) -> tuple[int, bool, bool]:
        telltales = len(set(re.findall(language.telltales, sample, re.MULTILINE)))
        # A line that ends in a semicolon is valid Python too, but seldom is Python.
        fits_the_line_ends = (language.name == "python") != has_semicolons
        return telltales, fits_the_line_ends, language.name in usual

    misfits = {}
    for language in sorted(LANGUAGES.values(), key=promise, reverse=True):
        misfits[language.name] = _misfit(sample, language) / (1 + promise(language)[0]) ** 2
        if not misfits[language.name]:
            break
    return min(misfits, key=misfits.__getitem__)


def _misfit(code: str, language: Language) -> int:
    """How much of the code had to be skipped or made up to parse it."""
    misfit = 0
    pending = [language.translator().read(code)]
    while pending:
        syntax = pending.pop()
        if syntax.is_error or syntax.is_missing:
            misfit += _COST_OF_AN_ERROR + syntax.end_byte - syntax.start_byte
        elif syntax.has_error:
            pending.extend(syntax.children)
    return misfit
