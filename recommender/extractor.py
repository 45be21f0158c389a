"""The version of all that turns code into patterns, KCs and vectors.

What is derived from code carries this version, and is rebuilt when it differs. It is a digest, so
that nobody has to remember to raise it.
"""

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
    "learning/blame.py",
    "learning/mistakes.py",
    "learning/submissions.py",
)


@cache
def extractor_version() -> str:
    digest = sha256()
    for pattern in _SOURCES:
        for path in sorted(Path(__file__).parent.glob(pattern)):
            digest.update(path.read_text("utf-8").encode())
    for name in LANGUAGES:
        digest.update(version(f"tree-sitter-{name}").encode())
    return digest.hexdigest()[:16]
