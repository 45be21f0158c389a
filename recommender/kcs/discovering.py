"""A course's own KCs: the steps that many of its programs have, and that no rule covers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256

from recommender.kcs.tagging import Lines, Tags
from recommender.kcs.vocabulary import FOUND, Level, kc_of
from recommender.kcs.writing import Writer
from recommender.syntax.tree import Assign, Block, Call, Program, Return

Steps = dict[str, list[Lines]]  # by the rule that each is

MOST_DISCOVERED = 20
_FEWEST_PROGRAMS = 4
_FEWEST_PARTS = 2
_PART = re.compile(r"\.\w+|\b(?!call|new|method|print|int|float|str|len)\w+\(|\[[^].]|[-*/%<&|^]+")


def uncovered_steps(program: Program, tags: Tags) -> Steps:
    """The statements of some substance that show no idea or plan."""
    telling = (
        places for key, places in tags.items() if kc_of(key).level in (Level.IDEA, Level.PLAN)
    )
    covered = {line for places in telling for lines in places for line in lines}
    steps: Steps = defaultdict(list)
    pending = [program.body]
    while pending:
        for node in pending.pop().statements:
            for part in (node, *getattr(node, "clauses", ())):
                pending += [body] if isinstance(body := getattr(part, "body", None), Block) else []
            line = node.span.first_line
            if isinstance(node, Assign | Call | Return) and line not in covered:
                rule = Writer().code(node)
                if len(_PART.findall(rule)) >= _FEWEST_PARTS:
                    steps[rule].append((line,))
    return dict(steps)


def discover(programs: Iterable[Collection[str]]) -> dict[str, str]:
    """The rule of each discovered KC, by a key that the same rule always gets."""
    holders: dict[str, int] = defaultdict(int)
    for steps in programs:
        for rule in steps:
            holders[rule] += 1
    frequent = [rule for rule, count in holders.items() if count >= _FEWEST_PROGRAMS]
    frequent.sort(key=lambda rule: -holders[rule] * len(_PART.findall(rule)))
    return {
        FOUND + sha256(rule.encode()).hexdigest()[:14].upper(): rule
        for rule in frequent[:MOST_DISCOVERED]
    }


def discovered_in(steps: Mapping[str, list[Lines]], discovered: Mapping[str, str]) -> Tags:
    return {key: steps[rule] for key, rule in discovered.items() if rule in steps}
