"""Versions of the code that derives models, maps and analyses.

What is derived carries its version, and is rebuilt when that differs. A version is a digest of
some modules, all of this package that they import, and their data. Comments and docstrings do not
count.
"""

import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import tree_sitter_python
from tree_sitter import Language, Parser, Query, QueryCursor

from recommender.syntax import LANGUAGES

_PACKAGE = Path(__file__).parent
_PYTHON = Language(tree_sitter_python.language())
_PROSE = "[(comment) (expression_statement (string))] @prose"
_DATA = re.compile(r'Path\(__file__\)\.with_name\("(.+?)"\)')
_IMPORT = re.compile(r"^\s*from recommender([\w.]*) import (\([^)]*\)|.*)", re.M)


class _Module(NamedTuple):
    text: str
    imports: set[Path]


def model_version() -> str:
    """The version of all that trains a model and applies it."""
    return code_version("discovery.logic", "discovery.paper", "discovery.teaching", "methods")


def map_version() -> str:
    return code_version("kcs.tagging", "curriculum.coverage", "curriculum.training")


def examiner_version() -> str:
    return code_version("mistakes.examiner")


@cache
def code_version(*names: str) -> str:
    """The version of these modules of the package."""
    found: dict[Path, _Module] = {}
    pending = {path for name in names for path in _files_of(name)}
    while pending:
        path = pending.pop()
        found[path] = _module(path)
        pending |= found[path].imports - found.keys()
    texts = [found[path].text for path in sorted(found)]
    grammars = [version(f"tree-sitter-{name}") for name in LANGUAGES]
    return sha256("".join([*texts, *grammars]).encode()).hexdigest()[:16]


def _files_of(name: str) -> Iterator[Path]:
    """The file of a module or package, if the name is one."""
    stem = _PACKAGE.joinpath(*name.split("."))
    return filter(Path.is_file, [Path(f"{stem}.py"), stem / "__init__.py"])


@cache
def _module(path: Path) -> _Module:
    code = _without_prose(path.read_bytes())
    imports: set[Path] = set()
    for module, names in _IMPORT.findall(code):
        for name in (module, *(f"{module}.{each}" for each in re.findall(r"\w+", names))):
            imports.update(_files_of(name))
    data: list[Path] = []
    for beside in map(path.with_name, _DATA.findall(code)):
        data += beside.iterdir() if beside.is_dir() else [beside]
    texts = [code, *(each.read_text("utf-8") for each in sorted(data))]
    lines = (line.rstrip() for text in texts for line in text.splitlines())
    return _Module("\n".join(line for line in lines if line and line[0] != "#"), imports)


def _without_prose(source: bytes) -> str:
    tree = Parser(_PYTHON).parse(source)
    prose = QueryCursor(_prose_query()).captures(tree.root_node).get("prose", [])
    for start, end in sorted((node.byte_range for node in prose), reverse=True):
        source = source[:start] + source[end:]
    return source.decode()


@cache
def _prose_query() -> Query:
    return Query(_PYTHON, _PROSE)
