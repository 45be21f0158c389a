"""The version of all that turns code into patterns, KCs and vectors.

What is derived from code carries this version, and is rebuilt when it differs. It is a digest, so
that nobody has to remember to raise it.
"""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from recommender.syntax import LANGUAGES

_SOURCES = (
    "syntax/*.py",
    "syntax/*.toml",
    "patterns/*.py",
    "kcs/*.py",
    "kcs/data/*.toml",
    "methods/*.py",
    "vectors.py",
    "model.py",
    "cues.py",
    "second_stage.*",
    "settings.py",
    "signals.py",
)
_SOURCES_OF_MISTAKES = ("learning/submissions.py", "mistakes/*.*", "mistakes/data/*.toml")


@cache
def extractor_version() -> str:
    grammars = [version(f"tree-sitter-{name}") for name in LANGUAGES]
    return _digest_of([*_texts_of(_SOURCES), *grammars])


@cache
def examiner_version() -> str:
    """That of the code that finds mistakes. Rankings and maps do not depend on it."""
    return _digest_of([extractor_version(), *_texts_of(_SOURCES_OF_MISTAKES)])


def _texts_of(patterns: Iterable[str]) -> list[str]:
    paths = (path for each in patterns for path in sorted(Path(__file__).parent.glob(each)))
    return [path.read_text("utf-8") for path in paths]


def _digest_of(texts: Iterable[str]) -> str:
    return sha256("".join(texts).encode()).hexdigest()[:16]
