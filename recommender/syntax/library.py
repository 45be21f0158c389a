"""Looking calls and types up in `library.toml`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from recommender.syntax.python import Python
from recommender.syntax.symbols import UNKNOWN, Sort, Type
from recommender.syntax.tree import Node

_TABLE = tomllib.loads(Path(__file__).with_name("library.toml").read_text("utf-8"))

RESULTS = {name: result for result, names in _TABLE["results"].items() for name in names.split()}
# The methods of Python's own collections, which the table does not have to list.
_PYTHONS_METHODS = frozenset(
    name for kind in (list, str, dict, set) for name in dir(kind) if not name.startswith("_")
) | {"appendleft", "popleft", "read", "write", "close"}

# Whose methods a sort has besides its own.
_INHERITS = {
    Sort.STACK: ["list"],
    Sort.QUEUE: ["list"],
    Sort.HEAP: ["list"],
    Sort.TUPLE: ["list"],
    Sort.POINTER: ["list"],
    Sort.BUILDER: ["str"],
    Sort.SEQUENCE: ["list", "str"],
    Sort.UNKNOWN: ["list", "str", "dict", "set"],
    Sort.NONE: ["list", "str", "dict", "set"],
}
_LONGEST_TYPE = 200
_QUALIFIERS = re.compile(
    r"\b(const|final|static|struct|enum|volatile|typename)\b|\w+(::|\.)|[&\"']"
)
_OPTIONAL = re.compile(r"Optional[\[<](.*)[\]>]|(.*?)\s*\|\s*None")


class Library:
    """One language's part of the table."""

    def __init__(self, language: str) -> None:
        own = _TABLE[language]
        parts = [_TABLE[own["extends"]], own] if "extends" in own else [own]
        self._sorts = {name: Sort(sort) for sort, name in _listed(parts, "types")}
        self._values = {name: Sort(sort) for sort, name in _listed(parts, "values")}
        self._meanings = {
            (section, spelled): meaning
            for part in parts
            for section in part.keys() - {"extends", "types", "values"}
            for spellings, meaning in part[section].items()
            for spelled in spellings.split()
        }

    def value(self, name: str) -> Type:
        """The type of a name that the program uses and does not define."""
        return Type(self._values[name], name) if name in self._values else UNKNOWN

    def function(self, name: str, arguments: int) -> str | None:
        return self._meaning(["functions"], name, arguments)

    def attribute(self, name: str) -> str | None:
        return self._meanings.get(("attributes", name))

    def method(self, sort: Sort, name: str, arguments: int) -> str | None:
        return self._meaning([sort.value, *_INHERITS.get(sort, []), "any"], name, arguments)

    def knows_method(self, name: str, arguments: int) -> bool:
        return name in _PYTHONS_METHODS or bool(self.method(Sort.UNKNOWN, name, arguments))

    def _meaning(self, sections: Sequence[str], name: str, arguments: int) -> str | None:
        for section in sections:
            for spelled in (f"{name}/{arguments}", name):
                if meaning := self._meanings.get((section, spelled)):
                    return str(meaning)
        return None

    def type_named(self, written: str, is_own_class: Callable[[str], bool]) -> Type:
        """A declared type, such as `const char *`, `Map<String, int[]>` or `list[int]`."""
        text = _QUALIFIERS.sub("", written[:_LONGEST_TYPE]).strip()
        if optional := _OPTIONAL.fullmatch(text):
            text = optional[1] or optional[2] or ""
        if text.endswith(("[]", "*")):
            inner = self.type_named(
                text.removesuffix("[]") if text[-1] == "]" else text[:-1], is_own_class
            )
            return _array_or_pointer(text, inner)
        name, arguments = re.split(r"[<\[]|$", text, maxsplit=1)
        name = name.strip().partition(" ")[0]
        if is_own_class(name):
            return Type(Sort.OBJECT, name)
        if name not in self._sorts:
            # A single capital is a type variable.
            return Type(Sort.FOREIGN, name) if len(name) > 1 else UNKNOWN
        sort = self._sorts[name]
        element = None
        if arguments:
            first, *others = _split_arguments(arguments[:-1])
            element = self.type_named(
                others[0] if others and sort is Sort.DICT else first, is_own_class
            )
        return (
            _array_or_pointer("*", element)
            if sort is Sort.POINTER and element
            else Type(sort, "", element)
        )


def _array_or_pointer(text: str, inner: Type) -> Type:
    if re.fullmatch(r"(\w+ )?char\s*(\*|\[\])", text):
        return inner
    if text.endswith("[]"):
        return Type(Sort.LIST, "", inner)
    is_handle = inner.sort in (Sort.OBJECT, Sort.FOREIGN, Sort.FILE) and text.count("*") == 1
    return inner if is_handle else Type(Sort.POINTER, "", inner)


def _split_arguments(text: str) -> list[str]:
    arguments = [""]
    depth = 0
    for character in text:
        depth += (character in "<[") - (character in ">]")
        if character == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += character
    return arguments


def _listed(parts: Sequence[dict[str, Any]], section: str) -> list[tuple[str, str]]:
    return [
        (sort, name)
        for part in parts
        for sort, names in part.get(section, {}).items()
        for name in names.split()
    ]


library_of = cache(Library)


@cache
def template(meaning: str) -> Node:
    """A meaning's tree, which must not be changed."""
    translator = Python()
    (statement,) = translator.program(translator.read(meaning)).body.statements
    return statement
