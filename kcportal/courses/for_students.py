"""An activity as a student may see it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from kcportal.courses.markings import squeezed
from kcportal.courses.models import Activity, Kind
from recommender.learning.submissions import Submission
from recommender.model import Document
from recommender.syntax import LANGUAGES, parse
from recommender.syntax.source import split_lines
from recommender.syntax.tree import Function, Name

_GAP = re.compile(r"_{3,}")
_NAMED_AS_CODE = re.compile(r"(?:function|method) (?:called |named )?`*(\w+)")


@dataclass(frozen=True)
class StudentActivity:
    """All that may reach a student. It has no place for a solution, nor a way back to one."""

    pk: int
    title: str
    kind: str
    language: str
    statement: str
    url: str
    code: str  # an example's program, or what a challenge starts from
    notes: Mapping[str, str]  # an example's alone

    def __str__(self) -> str:
        return self.title


def without_solution(activity: Activity) -> StudentActivity:
    """The activity for students.

    A challenge shows its starter code, else its program with empty blanks, else nothing.
    """
    is_example = activity.kind == Kind.EXAMPLE
    return StudentActivity(
        pk=activity.pk,
        title=activity.title,
        kind=activity.kind,
        language=activity.language,
        statement=activity.statement,
        url=activity.url,
        code=activity.code if is_example else _code_for_students(activity),
        notes=dict(activity.notes) if is_example else {},
    )


def _code_for_students(challenge: Activity) -> str:
    if challenge.blanks_in_doubt:
        return ""
    if challenge.starter.strip() and not gives_away(challenge.starter, challenge):
        return challenge.starter
    gaps = lines_with_gaps(challenge.code, challenge.language)
    lines = dict(enumerate(split_lines(challenge.code), 1))
    blanks = {number for number in challenge.blanks if lines.get(number, "").strip()}
    if not blanks:
        return ""
    for number in blanks - gaps:
        indent = lines[number].removesuffix(lines[number].lstrip())
        lines[number] = f"{indent}________"
    return "\n".join(lines.values())


def gives_away(starter: str, challenge: Activity) -> bool:
    """Whether starter code holds every line of the solution, as code or in a comment."""
    if not (starter.strip() and challenge.code):
        return False
    marks = LANGUAGES[challenge.language].line_comment + "*"
    commented = {squeezed(line).lstrip(marks) for line in split_lines(starter)}
    given = _code_lines(starter, challenge.language) | commented
    return _code_lines(challenge.code, challenge.language) <= given


def solves(example: Activity, challenge: Activity) -> bool:
    """Whether an example holds a challenge's solution, or defines the function that it asks for."""
    if example.language != challenge.language:
        return False
    if gives_away(example.code, challenge):
        return True
    if challenge.code and _without_names(challenge) in _without_names(example):
        return True
    wording = f"{challenge.title} {challenge.statement} {challenge.starter}"
    asked_for = set(re.findall(r"\w+", wording))
    if challenge.code:
        asked_for &= _functions_in(challenge.code, challenge.language)
    else:
        stubs = _functions_in(challenge.starter, challenge.language)
        asked_for = stubs.union(_NAMED_AS_CODE.findall(challenge.statement))
    return not asked_for.isdisjoint(_functions_in(example.code, example.language))


def _without_names(activity: Activity) -> str:
    """A program's tokens, with all variables alike."""
    tokens = Submission(activity.code, activity.language).tokens
    return " ".join("_" if t.sort == "variable" else t.text for t in tokens if t.sort != "indent")


def _functions_in(code: str, language: str) -> set[str]:
    """The names of a program's functions, without those that any program or class may have."""
    nodes = Document(code, language).tree.walk()
    names = {node.name for node in nodes if isinstance(node, Function)}
    return {name for name in names if name not in ("main", "") and not name.startswith("__")}


def _code_lines(code: str, language: str) -> set[str]:
    return {squeezed(line) for line in split_lines(without_comments(code, language))} - {""}


def without_comments(code: str, language: str) -> str:
    """The code without its comments. Every line stays in its place."""
    tokens = get_lexer_by_name(language, stripnl=False).get_tokens(code)
    return "".join("\n" * text.count("\n") if _is_comment(kind) else text for kind, text in tokens)


def _is_comment(kind: Any) -> bool:
    is_directive = kind in Comment.Preproc or kind in Comment.PreprocFile
    return (kind in Comment and not is_directive) or kind in String.Doc


def lines_with_gaps(code: str, language: str) -> set[int]:
    """Where the author wrote `____` in place of code. Underscores in a string are no gap."""
    if not _GAP.search(code):
        return set()
    names = (node for node in parse(code, language).walk() if isinstance(node, Name))
    return {name.span.first_line for name in names if _GAP.fullmatch(name.name)}
