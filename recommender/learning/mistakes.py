"""What kind of mistake a failed attempt makes, and which KC its lines belong to."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from recommender.kcs.tagging import telling_first
from recommender.learning.blame import Blame, Edit, Solutions
from recommender.learning.submissions import Submission
from recommender.syntax.tokens import Token

_NEARLY_ALL = 0.9
_SOLUTIONS_READ = 30
_RELATED_FROM = 0.77  # likeness to the repair
_LONGEST_SLIP = 6  # tokens
_COMPARISONS = {"<", "<=", ">", ">=", "==", "!=", "===", "!==", "is"}
_CONNECTIVES = {"and", "or", "not", "&&", "||", "!"}
_OPERATORS = {"+", "-", "*", "/", "//", "%", "**", "+=", "-=", "*=", "/=", "=", "++", "--", "^"}
_TYPES = {"int", "float", "double", "long", "char", "unsigned", "boolean", "bool", "short"}
_DECISIONS = {"if", "elif", "else"}
_LOOPS = {"for", "while"}
_PRINTING = {"print", "printf", "println", "puts", "putchar", "cout", "log"}


class Kind(Enum):
    """The kinds of mistake. Instructors' edits of a group are stored under these keys."""

    SYNTAX = "Does not parse"
    UNFINISHED = "Left unfinished"
    FUNCTION_NAME = "Does not define the function that was asked for"
    UNDEFINED = "Uses a name that it never defines"
    PRINTS = "Prints its result and does not return it"
    NO_RETURN = "Never returns a result"
    OUTPUT_TEXT = "Wrong output text"
    UNKNOWN = "Cause unknown"

    COMPARISON = "Wrong comparison"
    CONDITION = "Wrong or incomplete condition"
    OPERATOR = "Wrong operator"
    NUMBER = "Wrong number"
    TEXT = "Wrong string"
    TYPE = "Wrong type"
    VARIABLE = "Wrong variable"
    CALL = "Wrong or missing call"
    ORDER = "The right parts in the wrong order"
    NESTING = "A step in the wrong block"
    RESULT = "Returns the wrong value"
    MISSING_CASE = "A case is not handled"
    MISSING_LOOP = "A loop is missing"
    MISSING_STEP = "A step is missing"
    EXTRA_STEP = "A step too many"
    EXPRESSION = "Wrong expression"


NO_SKILL = frozenset(list(Kind)[: list(Kind).index(Kind.UNKNOWN) + 1])


class Mistake(NamedTuple):
    kind: Kind
    kc: str  # the key of a built-in KC, or nothing for a mistake that concerns none
    suspects: list[int]
    repair: Submission | None = None
    repair_lines: list[int] = []
    change: str = ""  # such as "< → <="


class Examiner:
    """Finds the mistakes in the attempts at one problem."""

    def __init__(self, passing: Sequence[Submission]) -> None:
        self._solutions = Solutions([each for each in passing if each.tokens])
        usual = self._solutions.programs[:_SOLUTIONS_READ]
        names = Counter(name for each in usual for name in each.outline.functions - {"main"})
        self._asked_for = {name for name, n in names.items() if n >= _NEARLY_ALL * len(usual)}
        self._given = {name for each in usual for name in each.outline.undefined}
        self._is_that_short = any(each.outline.is_empty for each in usual)
        returning = sum(each.outline.returns for each in usual)
        self._must_return = bool(usual) and returning >= _NEARLY_ALL * len(usual)

    def mistake_in(self, attempt: Submission, own_repair: Submission | None = None) -> Mistake:
        blame = self._solutions.blame(attempt, own_repair)
        if found := self._as_a_whole(attempt):
            kind, lines = found
            suspects = list(dict.fromkeys([*lines, *blame.suspects]))[:3]
            changed = [edit.repair_line for edit in blame.edits if edit.line in lines]
            return Mistake(kind, "", suspects, blame.repair, changed)
        suspects = blame.suspects[:3]
        if not (edits := _at_the_likeliest_line(blame)) or not blame.repair:
            return Mistake(Kind.UNKNOWN, "", suspects)
        line = edits[0].line
        lines = sorted({t.line for e in edits for t in e.new} or {edits[0].repair_line})
        kind = _kind_of(edits, [token for token in attempt.tokens if token.line == line])
        kc = "" if kind in NO_SKILL else _kc_on(blame.repair, lines) or _kc_on(attempt, [line])
        suspects = list(dict.fromkeys([line, *suspects]))[:3]
        return Mistake(kind, kc, suspects, blame.repair, lines, _change(edits))

    def _as_a_whole(self, attempt: Submission) -> tuple[Kind, list[int]] | None:
        if attempt.error_line:
            return Kind.SYNTAX, [attempt.error_line]
        outline = attempt.outline
        if outline.is_empty and not self._is_that_short:
            return Kind.UNFINISHED, []
        if not self._asked_for <= outline.functions:
            return Kind.FUNCTION_NAME, outline.function_lines[:1]
        unknown = [line for name, line in outline.undefined.items() if name not in self._given]
        if unknown and self._solutions.programs:
            return Kind.UNDEFINED, sorted(unknown)
        if self._must_return and not outline.returns:
            return (
                (Kind.PRINTS, outline.print_lines) if outline.print_lines else (Kind.NO_RETURN, [])
            )
        return None


def _at_the_likeliest_line(blame: Blame) -> list[Edit]:
    """The edits at the likeliest line, or none where the repair is another program altogether."""
    for line in blame.suspects[:3] if blame.likeness >= _RELATED_FROM else []:
        on_it = [e for e in blame.edits if e.line == line or any(t.line == line for t in e.old)]
        if on_it:
            return [edit._replace(line=line) for edit in on_it]
    return []


def _kind_of(edits: Sequence[Edit], line: Sequence[Token]) -> Kind:
    old = [t for e in edits for t in e.old]
    new = [t for e in edits for t in e.new]
    # What only changed its place was not the mistake.
    before, after = (Counter(token.text for token in each) for each in (old, new))
    gone = set(before - after)
    come = set(after - before)
    whole = {token.text for token in line}
    texts = gone | come
    sorts = {token.sort for token in old + new if token.text in texts}
    is_slip = max(len(old), len(new)) <= _LONGEST_SLIP
    adds_lines = len({token.line for token in new}) > 1 or "indent" in sorts
    rules = [
        (Kind.OUTPUT_TEXT, "string" in sorts and whole & _PRINTING),
        (Kind.ORDER, not texts),
        (Kind.NESTING, sorts == {"indent"}),
        (Kind.TEXT, sorts == {"string"}),
        (Kind.NUMBER, sorts == {"number"}),
        (Kind.VARIABLE, sorts == {"variable"}),
        (Kind.TYPE, texts <= _TYPES),
        (Kind.COMPARISON, is_slip and gone & _COMPARISONS and come & _COMPARISONS),
        (Kind.OPERATOR, is_slip and gone & _OPERATORS and come & _OPERATORS),
        (Kind.MISSING_LOOP, come & _LOOPS and not whole & _LOOPS),
        (Kind.MISSING_CASE, come & _DECISIONS and not gone & _DECISIONS),
        (Kind.MISSING_STEP, (adds_lines or ";" in come) and len(new) > 2 * len(old)),
        (Kind.EXTRA_STEP, not new and sum(t in old for t in line) >= len(line) - 1),
        (Kind.CONDITION, whole & {"if", "elif", "while"} or texts & _CONNECTIVES),
        (Kind.CALL, is_slip and any(token.sort == "call" for token in new)),
        (Kind.RESULT, "return" in whole),
    ]
    return next((kind for kind, holds in rules if holds), Kind.EXPRESSION)


def _kc_on(program: Submission, lines: Sequence[int]) -> str:
    """The most specific KC that these lines show. A wrong result is no failure to return one."""
    shown = (program.kcs_by_line.get(line, []) for line in lines)
    firsts = [first for keys in shown for first in [key for key in keys if key != "RETURN"][:1]]
    return min(firsts, key=telling_first, default="")


def _change(edits: Sequence[Edit]) -> str:
    (edit, *others) = edits
    if others or not all(0 < len(side) <= 3 for side in (edit.old, edit.new)):
        return ""
    old, new = ("".join(token.text for token in side)[:40] for side in (edit.old, edit.new))
    return f"{old} → {new}" if old.strip() and new.strip() else ""
