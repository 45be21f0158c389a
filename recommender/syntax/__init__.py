"""Source text to one language-neutral tree. The code is parsed and never run."""

from recommender.syntax.calls import resolve_calls
from recommender.syntax.canonical import canonicalise
from recommender.syntax.java import Java
from recommender.syntax.python import Python
from recommender.syntax.source import UnreadableCode, tidy
from recommender.syntax.translator import Translator
from recommender.syntax.tree import Node

__all__ = ["LANGUAGES", "Node", "UnreadableCode", "error_line", "likely_language", "parse"]

# The keys are also the names of the Pygments lexers.
LANGUAGES: dict[str, type[Translator]] = {"python": Python, "java": Java}


def parse(code: str, language: str) -> Node:
    """The tree of whatever parses. Raises `UnreadableCode` past the size and nesting limits."""
    translator = LANGUAGES[language]()
    program = translator.program(translator.read(tidy(code)))
    resolve_calls(program)
    return canonicalise(program)


def error_line(code: str, language: str) -> int | None:
    """The line of the first syntax error, if any. Raises `UnreadableCode` as `parse` does."""
    translator, code = LANGUAGES[language](), tidy(code)
    return translator.error_line(code, translator.read(code))


def likely_language(code: str) -> str:
    """For code that comes with no label: the language whose parser stumbles least."""
    code = tidy(code)
    # A line that ends in a semicolon is valid Python too, but seldom is Python.
    in_doubt = "java" if ";\n" in f"{code}\n" else "python"
    return min(LANGUAGES, key=lambda name: (LANGUAGES[name]().strain(code), name != in_doubt))
