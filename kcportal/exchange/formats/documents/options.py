"""The options of a directive, a fence or a cell, as the tags of a box."""

import re
from collections.abc import Mapping

_OPTION = re.compile(r" *(?::|(?:#|//)\| ?)([\w.-]+):(.*)")
_YAML_OPTION = re.compile(r" *(?:([\w.-]+):|-)(.*)")
_LISTS_OF_TAGS = {"class", "classes", "tags", "tag", "component", "when-profile", "visibility"}
_TAGS_IF_OFF = {"echo": "hidden", "include": "remove", "visible": "hidden", "display": "hidden"}
_OFF = {"false", "no", "none", "0"}
_ON = {"", "true", "yes", "show"}


def split_options(text: str) -> tuple[dict[str, str], str]:
    """The leading options, written as `:a: b`, `#| a: b` or YAML, and the rest of the text."""
    lines = text.split("\n")
    options: dict[str, str] = {}
    if lines[0] == "---" and "---" in lines[1:]:
        end = lines.index("---", 1)
        name = ""
        for found in filter(None, map(_YAML_OPTION.match, lines[1:end])):
            name = found[1] or name
            options[name] = f"{options.get(name, '')} {found[2]}".strip(" '\"")
        return options, "\n".join(lines[end + 1 :])
    taken = 0
    for line in lines:
        if not (option := _OPTION.match(line)):
            break
        options[option[1].lower()] = option[2].strip(" '\"")
        taken += 1
    return options, "\n".join(lines[taken:])


def tags_in(options: Mapping[str, str]) -> set[str]:
    """The classes, and the options that are switched on. One with a value is only a setting."""
    tags = set[str]()
    for name, value in options.items():
        if name in _LISTS_OF_TAGS:
            words = re.findall(r"[\w./-]+", value)
            tags.update(word for word in words if "/" not in word)  # a path only refers to a page
        elif value.lower() in _ON or name in ("exercise", "solution"):
            tags.add(name)
        elif value.lower() in _OFF and name in _TAGS_IF_OFF:
            tags.add(_TAGS_IF_OFF[name])
        elif name == "style" and re.search(r"display: ?none|visibility: ?hidden", value):
            tags.add("hidden")
    return tags
