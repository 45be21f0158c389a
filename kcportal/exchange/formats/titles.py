"""Titles that say what an activity is, and tell it from the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from kcportal.exchange.formats.wording import asks_for_code, prose_of
from recommender.spoilers import without_comments

# "Exercise 3" says nothing of what is asked.
_ONLY_A_LABEL = re.compile(
    r"[\d. ]*((programming|coding|practice) )?(exercise|problem|task|question|challenge|example"
    r"|untitled|your turn|activity|q|ex)s?[\W_]*[a-z]?[\d._]*[a-z]?\W*|\W*",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r'`|(?!(?<=")\*")(?:(?<![\s\d*])\*+|(?<!\*)\*+(?![\s\d*]))|<[^<>]{0,200}>|\{[#.][^{}]*\}|\$'
)
_LINK = re.compile(r"!\[[^][]*\]\([^()]*\)|\[([^][]*)\]\(https?:[^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[.?!:])\s|\n\s*\n")
_STEPS = re.compile(r"\n1\. ")
_REQUEST = re.compile(
    r"(please |now )?(write|define|implement|create|use|add|make|modify|fix|print|count|find)\b",
    re.IGNORECASE,
)
_ABOUT_THE_PAGE = re.compile(r"\b(drag|click|blocks|button)\b", re.IGNORECASE)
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
    r"^[ \t]*(?:def|class|function|(?:(?:public|static) )+[\w<>\[\]]+) "
    r"(?![mM]ain\b|void\b|__)(\w+)",
    re.MULTILINE,
)
_NUMBERED = re.compile(
    r"^(?:(?:\w+ )?(?:exercise|problem|task|question|challenge) ?#?[\d.]*[a-z]?|[\d.]+)"
    r" ?[:.–—-]+ +",
    re.IGNORECASE,
)
_STRING = re.compile(r""" "[^"\n]*" | '[^'\n]*' """, re.VERBOSE)
_CALL = re.compile(
    r"\b(?!(?:print\w*|log|alert|main|if|for|while|switch|catch|function|return)\b)([^\W\d]\w*)\("
)
_VARIABLE = re.compile(r"\b([^\W\d]\w*) ?[-+*]?=(?![=>])")
_CONSTRUCTS = {"for": "a for loop", "while": "a while loop", "if": "an if", "else": "an else"}
_CONSTRUCTS |= {"elif": "an elif", "try": "a try", "lambda": "a lambda", "break": "a break"}
_LONGEST = 70


def plain_title(text: str) -> str:
    return " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text[:1000])).split())


def says_nothing(title: str) -> bool:
    return bool(_ONLY_A_LABEL.fullmatch(title))


def exercise_title(heading: str, statement: str, section: str, code: str) -> str:
    """An exercise's own title or else what it asks for, what its code defines, or its section."""
    title = plain_title(heading)
    if not says_nothing(title):
        return _NUMBERED.sub("", title) or title
    prose = prose_of(statement[:3000]).strip()
    before_its_steps = _STEPS.split(prose, maxsplit=1)[0]
    sentences = map(
        plain_title, _SENTENCE_END.split(before_its_steps if len(before_its_steps) > 60 else prose)
    )
    requests = [s for s in sentences if asks_for_code(s) and not _ABOUT_THE_PAGE.search(s)]
    request = next(filter(_REQUEST.match, requests), "".join(requests[:1]))
    request = _PREAMBLE.sub("", request)
    request = _NAMED.sub(r"\1:", request[:1].upper() + request[1:])
    first = plain_title(_SENTENCE_END.split(prose)[0])
    name = defined_name(code)
    described = request or (f"{section}: {name}" if name else first)
    return shorten(described.rstrip(".:"), _LONGEST, placeholder="…") or title or section


def tell_apart(activities: Sequence[dict[str, Any]]) -> None:
    """Make titles distinct.

    Namesakes get the name that each defines, or else their topic, or else what only they use, or
    else a number.
    """
    for qualifiers_of in (_names, _topics, _peculiarities):
        for namesakes in _by_title(activities):
            qualifiers = qualifiers_of(namesakes)
            if len(set(qualifiers)) < 2:
                continue
            for values, addition in zip(namesakes, qualifiers, strict=True):
                if addition and addition.casefold() != values["title"].casefold():
                    joint = ", " if ": " in values["title"] else ": "
                    values["title"] = f"{values['title'][:200]}{joint}{addition[:80]}"
    for namesakes in _by_title(activities):
        for number, values in enumerate(namesakes[1:], 2):
            word = "step " if values.get("series") else ""
            values["title"] = f"{values['title'][:280]} ({word}{number})"


def _names(namesakes: Sequence[dict[str, Any]]) -> list[str]:
    """What each defines, and if possible what the ones before it have not."""
    seen = set[str]()
    names = []
    for values in namesakes:
        own = _DEFINITION.findall(_code_of(values))
        names.append(next((name for name in own if name not in seen), "".join(own[:1])))
        seen.update(own)
    return names


def _topics(namesakes: Sequence[dict[str, Any]]) -> list[str]:
    return [values.get("topic", "") for values in namesakes]


def _peculiarities(namesakes: Sequence[dict[str, Any]]) -> list[str]:
    """Return each program's two constructs, calls or variables that fewest others have."""
    terms = [_terms_in(_code_of(values), values["language"]) for values in namesakes]
    uses = Counter(term for own in terms for term in own)
    rare = [[term for term in own if uses[term] < len(namesakes)] for own in terms]
    # A call or a construct says more than a variable, even if one other has it too.
    chosen = (sorted(own, key=lambda t: uses[t] + 1.5 * t.isidentifier())[:2] for own in rare)
    return [" and ".join(own) for own in chosen]


def _terms_in(code: str, language: str) -> list[str]:
    bare = _STRING.sub("", without_comments(code, language or "python"))
    constructs = [_CONSTRUCTS[word] for word in re.findall(r"\w+", bare) if word in _CONSTRUCTS]
    calls = [f"{name}()" for name in _CALL.findall(bare)]
    return list(dict.fromkeys([*constructs, *calls, *_VARIABLE.findall(bare)]))


def _code_of(values: dict[str, Any]) -> str:
    """The code that a title may quote. A challenge's solution is not."""
    is_challenge = values.get("kind") == "challenge"
    return str(values.get("starter", "") if is_challenge else values["code"])[:5000]


def _by_title(activities: Sequence[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    groups = defaultdict(list)
    for values in activities:
        groups[values.get("title")].append(values)
    return [group for title, group in groups.items() if title and len(group) > 1]


def defined_name(code: str) -> str | None:
    """The name of the first function or class."""
    found = _DEFINITION.search(code)
    return found[1] if found else None
