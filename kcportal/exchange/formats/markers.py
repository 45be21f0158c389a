"""Comments in code that are meant for a tool: they mark an answer, a test or a highlight."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from kcportal.exchange.formats.wording import SOLUTION_WORDS

_COMMENT = r"(?:#|//|/\*|<!--)"
_REGIONS = "solution|hidden tests|prompt|ignore"
_REGION = re.compile(
    rf"{_COMMENT}\W*(?:(begin|start|end)[ _-]({_REGIONS})\b"
    rf"|({_REGIONS})[ _:-]+(begin|start|end)\b)",
    re.IGNORECASE,
)
_ANSWER_LINE = re.compile(r"(?<=\S)[ \t]*(#|//) ?solution( no prompt)?[ \t]*$", re.IGNORECASE)
_LEFT_OUT_LINE = re.compile(r"(?<=\S)[ \t]*(#|//) ?(IGNORE|SEED)[ \t]*$")
_STUB_LINE = re.compile(r"([ \t]*)(?:#|//) ?STUB: ?(.*)")
_ASSIGNED = re.compile(r"[ \t]*[\w.,\[\] ]{1,100}=(?!=)")
_HEADLINE = re.compile(
    r"\s*(?:#|//)+ *(?:@title |to_remove |(?:model|sample|my|the|possible) )?"
    rf"(?:{'|'.join(SOLUTION_WORDS)})(?: goes here| \d+| code)?[^\w\n]*(?:\n|$)",
    re.IGNORECASE,
)
_HIGHLIGHT = re.compile(
    r"^[ \t]*(?:\*/?!\*|(?:#|//) ?(?:ANCHOR(?:_END)?:|(?:highlight|hide)-(?:next-line|start|end)"
    r"|-+8<-+|\[(?:START|END) \w+\]).*)[ \t]*(?:\n|$)"
    r"|\*/?!\*|[ \t]*(?:#|//) ?(?:highlight-line|\[!code [^]]*\]|\(\d+\)!)",
    re.MULTILINE,
)
_SHORT_COMMENT = re.compile(rf"(?:^|[ \t]){_COMMENT}(.{{1,60}})$", re.MULTILINE)
_SECRET = {*SOLUTION_WORDS, *"secret hidden hide instructor teacher staff".split()}
_FILLER = set("begin start end stop of the only model sample key for code if ifdef ifndef".split())
_EDGES = {"begin", "start", "end", "stop"}
_EVERYDAY = set("TODO FIXME NOTE OK ERROR WRONG BAD GOOD OUTPUT ADD YOUR CODE HERE OR".split())


class Marked(NamedTuple):
    solution: str
    starter: str  # empty where all of it is the answer


def without_highlights(code: str) -> str:
    return _HIGHLIGHT.sub("", code)


def marked_answer(code: str) -> Marked | None:
    """The solution, and what students get, if nbgrader's or Otter's comments mark an answer."""
    solution = []
    starter = []
    region = ""
    has_answer = False
    for line in code.split("\n"):
        indent = line.removesuffix(line.lstrip())
        if marker := _REGION.search(line):
            edge, name = (marker[1] or marker[4]).lower(), (marker[2] or marker[3]).lower()
            region = "" if edge == "end" else name
            has_answer |= region == "solution"
            if region == "solution" and "no prompt" not in line.lower():
                starter.append(f"{indent}{'#' if marker[0][0] == '#' else '//'} YOUR CODE HERE")
        elif region == "solution":
            solution.append(line)
        elif region == "prompt":
            starter.append(line)
        elif region or _LEFT_OUT_LINE.search(line):
            continue
        elif stub := _STUB_LINE.fullmatch(line):
            starter.append(stub[1] + stub[2])
        elif answer := _ANSWER_LINE.search(line):
            has_answer = True
            solution.append(line[: answer.start()])
            if not answer[2]:
                assigned = _ASSIGNED.match(line)
                starter.append(f"{assigned[0]} ..." if assigned else f"{indent}...")
        else:
            solution.append(line)
            starter.append(line)
    if headline := _HEADLINE.match(code):
        return Marked("\n".join(solution)[headline.end() :].strip("\n"), "")
    return Marked("\n".join(solution), "\n".join(starter)) if has_answer else None


def has_unknown_marks(code: str) -> bool:
    """Whether comments mark a part out, in a way that some tool would understand.

    Such comments name a secret, or come in pairs: BEGIN X and END X, <x> and </x>, or X twice.
    """
    pairs = Counter[str]()
    edges = defaultdict[str, set[str]](set)
    for comment in _SHORT_COMMENT.findall(code):
        words = re.findall(r"[^\W_]+", comment.casefold())
        rest = [word for word in words if word not in _FILLER]
        if rest and all(word.removesuffix("s") in _SECRET for word in rest):
            return True
        if re.fullmatch(r" ?@(?!param|return|title|ts-)[\w-]+ ?", comment):
            return True
        if 0 < len(rest) <= 3:
            edges[" ".join(rest)] |= _EDGES.intersection(words[:1] + words[-1:])
        is_bracketed = re.match(
            r" ?(?:</?\w[\w -]*>|\[/?[\w -]+\]\s*$|[<>{}]{3}|\[\[|\]\])", comment
        )
        is_shouted = comment.isupper() and not _EVERYDAY.issuperset(comment.split())
        if 0 < len(rest) <= 3 and (is_bracketed or is_shouted):
            pairs[" ".join(rest)] += 1
    return any(count > 1 for count in (*pairs.values(), *map(len, edges.values())))
