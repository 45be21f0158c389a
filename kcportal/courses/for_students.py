"""An activity as a student may see it."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from kcportal.courses.markings import squeezed
from kcportal.courses.models import Activity, Kind
from recommender.spoilers import without_comments
from recommender.syntax import LANGUAGES, parse
from recommender.syntax.source import split_lines
from recommender.syntax.tree import Name

_GAP = re.compile(r"_{3,}")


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
    output: str  # likewise
    blocks: tuple[str, ...]  # of a Parsons puzzle, shuffled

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
        output=activity.output if is_example else "",
        blocks=() if is_example else shuffled(activity.blocks),
    )


def shuffled(blocks: Sequence[str]) -> tuple[str, ...]:
    """A puzzle's blocks without their indentation, in an order that does not solve it.

    The order is the same on every visit, so that students can talk about it.
    """
    bare = [textwrap.dedent(block).strip("\n") for block in blocks]
    if len(set(bare)) < 2:
        return ()
    # A hash that depends on the text alone says nothing of the order in which they came.
    mixed = sorted(bare, key=lambda block: sha256(block.encode(errors="replace")).digest())
    return tuple(reversed(mixed) if mixed == bare else mixed)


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
    """Whether starter code holds all of the solution or of its blanks, as code or in a comment."""
    if not (starter.strip() and challenge.code):
        return False
    marks = LANGUAGES[challenge.language].line_comment + "*"
    commented = {squeezed(line).lstrip(marks) for line in split_lines(starter)}
    given = _code_lines(starter, challenge.language) | commented
    lines = split_lines(without_comments(challenge.code, challenge.language))
    secret = (
        line for n, line in enumerate(lines, 1) if n in challenge.blanks or not challenge.blanks
    )
    return set(map(squeezed, secret)) - {""} <= given


def _code_lines(code: str, language: str) -> set[str]:
    return {squeezed(line) for line in split_lines(without_comments(code, language))} - {""}


def lines_with_gaps(code: str, language: str) -> set[int]:
    """Where the author wrote `____` in place of code. Underscores in a string are no gap."""
    if not _GAP.search(code):
        return set()
    names = (node for node in parse(code, language).walk() if isinstance(node, Name))
    return {name.span.first_line for name in names if _GAP.fullmatch(name.name)}
