"""A challenge in one file and its solution in another are one activity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from kcportal.common.sheets import words_of
from kcportal.courses.holds import Hold
from kcportal.exchange.formats.items import Item, Skip

_SOLVED = re.compile(r"solutions?|soln|solved|answers?")
_UNSOLVED = re.compile(r"(challenge|exercise|problem|starter|stub|skeleton|template)s?|unsolved")


def is_one_of_a_pair_by_name(path: PurePosixPath) -> bool:
    last = "".join(words_of(path.stem)[-1:])
    return last in ("challenge", "solution")


def starters_of(paths: Iterable[PurePosixPath]) -> dict[PurePosixPath, PurePosixPath]:
    """For each solution's file, the one whose path differs only by such a word."""
    groups = defaultdict(list)
    for path in paths:
        words = words_of(str(path))
        rest = tuple(w for w in words if not (_SOLVED.fullmatch(w) or _UNSOLVED.fullmatch(w)))
        groups[rest].append((any(map(_SOLVED.fullmatch, words)), path))
    pairs = (sorted(group) for group in groups.values() if len(group) == 2)
    return {solution: starter for (a, starter), (b, solution) in pairs if b and not a}


def paired(solved: Iterable[Item | Skip], asked: Iterable[Item | Skip]) -> Iterator[Item | Skip]:
    """Join a solution with its starter.

    Statement and starter code come from the file that students get, which cannot leak.
    """
    handed_out = {each.source: each.fields for each in asked if isinstance(each, Item)}
    solved = list(solved)
    is_single = len(handed_out) == 1 == sum(isinstance(each, Item) for each in solved)
    for each in solved:
        given = next(iter(handed_out.values())) if is_single else handed_out.get(each.source)
        if isinstance(each, Skip) or (given and given["code"] == each.fields["code"]):
            yield each
            continue
        if not given:  # students' file lacks it
            is_example = each.fields.get("kind") != "challenge"
            yield (
                each._replace(fields={**each.fields, "doubt": Hold.AMONG_ANSWERS})
                if is_example
                else each
            )
            continue
        fields = {
            "title": given["title"],
            "kind": "challenge",
            "statement": given["statement"],
            "starter": given.get("starter") or given["code"],
            "doubt": given.get("doubt"),
        }
        yield each._replace(fields={**each.fields, **fields})
