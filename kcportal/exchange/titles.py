"""Titles that say what an activity is, and tell it from the others."""

import re
from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

# "Exercise 3" says nothing of what is asked.
_ONLY_A_LABEL = re.compile(
    r"[\d. ]*((programming|coding|practice) )?(exercise|problem|task|question|challenge|example"
    r"|untitled|activity|q|ex)s?[\W_]*[a-z]?[\d._]*[a-z]?\W*|\W*",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"`|(?<![\s\d*])\*+|(?<!\*)\*+(?![\s\d*])|<[^<>]{0,200}>|\{[#.][^{}]*\}")
_SENTENCE_END = re.compile(r"(?<=[.?!:])\s|\n\s*\n")
_REQUEST = re.compile(
    r"(please |now )?(write|define|implement|create|use|add|make|modify|fix|print|count|find)\b",
    re.IGNORECASE,
)
_PREAMBLE = re.compile(
    r"^(please |now )?write (a |the |some )?(python |java )?(program|code|script) "
    r"(that|to|which|so that) (will )?",
    re.IGNORECASE,
)
_NAMED = re.compile(
    r"^(?:please |now )?(?:write|create|define) an? (?:\w+ )?(?:function|method|class),? "
    r"(?:called |named )?(?!that|which|to )(\w+)(?:\([^)]*\))?,? (?:that|which)\b",
    re.IGNORECASE,
)
_DEFINITION = re.compile(
    r"^[ \t]*(?:def|class|function|(?:(?:public|static) )+[\w<>\[\]]+) (?!main\b|Main\b|__)(\w+)",
    re.MULTILINE,
)
_LONGEST = 70


def plain_title(text: str) -> str:
    return " ".join(_MARKUP.sub("", text[:1000]).split())


def says_nothing(title: str) -> bool:
    return bool(_ONLY_A_LABEL.fullmatch(title))


def exercise_title(heading: str, statement: str) -> str:
    """An exercise's heading, or where that is only a number, what it asks for."""
    if not says_nothing(title := plain_title(heading)):
        return title
    sentences = [plain_title(each) for each in _SENTENCE_END.split(statement[:2000].strip())]
    request = _PREAMBLE.sub("", next(filter(_REQUEST.match, sentences), sentences[0]))
    request = _NAMED.sub(r"\1:", request[:1].upper() + request[1:])
    return shorten(request.rstrip(".:"), _LONGEST, placeholder="…") or title


def tell_apart(activities: Sequence[dict[str, Any]]) -> None:
    """Make titles distinct.

    Namesakes get the name that each defines, or else their topic, or else a number.
    """
    for qualifier in (_name_in, lambda values: values.get("topic")):
        for namesakes in _by_title(activities):
            qualifiers = [qualifier(values) for values in namesakes]
            if len(set(qualifiers)) > 1:
                for values, addition in zip(namesakes, qualifiers, strict=True):
                    if addition and addition.casefold() not in values["title"].casefold():
                        values["title"] = f"{values['title'][:200]}: {addition[:80]}"
    for namesakes in _by_title(activities):
        for number, values in enumerate(namesakes[1:], 2):
            values["title"] = f"{values['title'][:290]} ({number})"


def _by_title(activities: Sequence[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    groups = defaultdict(list)
    for values in activities:
        groups[values.get("title")].append(values)
    return [group for title, group in groups.items() if title and len(group) > 1]


def _name_in(values: dict[str, Any]) -> str | None:
    return defined_name(values["code"] or values.get("starter", ""))


def defined_name(code: str) -> str | None:
    """The name of the first function or class."""
    found = _DEFINITION.search(code)
    return found[1] if found else None
