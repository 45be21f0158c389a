"""The one tagger: which KCs a program shows, and on which lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from recommender.kcs.outline import Outline
from recommender.kcs.rules import Rule
from recommender.kcs.vocabulary import LIBRARY, Level, ancestors_of, kc_of, vocabulary
from recommender.syntax.tree import Compound, Import, Node, Program

Lines = tuple[int, ...]
Tags = dict[str, list[Lines]]  # by a KC's key: the lines of each place that shows it

NOTABLE_SHARE = 0.04  # a KC that makes up less of a program is incidental to it
WORTH = {Level.BASIC: 0.15, Level.MEANS: 0.5, Level.IDEA: 1, Level.PLAN: 2}
_LINES_OF_AN_EXPRESSION = 3
_NAMED_IMPORT = re.compile(
    r"from ([a-zA-Z]\w*)\S* import (.*)|import (.*) from .([a-z]\w*)", re.DOTALL
)


def tags_of(program: Program) -> Tags:
    """A program's built-in KCs and libraries. One that shows a KC also shows its parent."""
    outline = Outline(program)
    present = outline.by_key.keys()
    tags: Tags = defaultdict(list)
    for first_need in present & _rules_by_first_need().keys():
        for key, rule in _rules_by_first_need()[first_need]:
            if outline.may_hold(0, rule.signatures):
                tags[key] += lines_shown_by(rule, outline)
    by_own_rule = {key for key, places in tags.items() if places}
    tags |= _libraries(outline)
    for key, places in list(tags.items()):
        for ancestor in (each for each in ancestors_of(key) if each not in by_own_rule):
            tags[ancestor] = tags[ancestor] + places
    return {key: sorted(set(places)) for key, places in sorted(tags.items()) if places}


@cache
def _rules_by_first_need() -> dict[str, list[tuple[str, Rule]]]:
    rules = defaultdict(list)
    for kc in vocabulary().values():
        for rule in kc.rules:
            for need in rule.needs[0]:
                rules[need].append((kc.key, rule))
    return rules


def lines_shown_by(rule: Rule, outline: Outline) -> list[Lines]:
    return [lines for nodes in rule.occurrences(outline) if (lines := _lines_of(nodes))]


def _lines_of(nodes: Iterable[Node]) -> Lines:
    lines = set[int]()
    for node in nodes:
        if isinstance(node, Compound):
            lines.update(() if isinstance(node, Program) else node.own_lines)
        else:
            lines.update(node.own_lines[:_LINES_OF_AN_EXPRESSION])
    return tuple(sorted(lines))


def _libraries(outline: Outline) -> Tags:
    """Each imported library that no built-in KC speaks for, on the lines that use it."""
    source = outline.program.source.decode(errors="replace")
    if "import" not in source:
        return {}
    tags: Tags = defaultdict(list)
    imports = dict(_imports(outline))
    import_lines = {outline.nodes[at].span.first_line for at in outline.by_key.get("inert", ())}
    for number, line in enumerate(source.split("\n") if imports else (), 1):
        used = imports.keys() & set(re.findall(r"(?<![\w.])(\w+)[.(]", line))
        for name in used if number not in import_lines else ():
            tags[f"{LIBRARY}{imports[name].upper()[:30]}"].append((number,))
    return tags


def _imports(outline: Outline) -> Iterator[tuple[str, str]]:
    """Each imported name, with its library."""
    for node in (outline.nodes[at] for at in outline.by_key.get("inert", ())):
        modules = node.modules if isinstance(node, Import) else {}
        if found := _NAMED_IMPORT.match(outline.program.excerpt(node)[:500]):
            modules = dict.fromkeys(
                re.findall(r"\w+", found[2] or found[3] or ""), found[1] or found[4]
            )
        for name, module in modules.items():
            library = module.partition(".")[0]
            if library.isascii() and library not in _named_libraries():
                yield name, library


@cache
def _named_libraries() -> frozenset[str]:
    return frozenset(name for kc in vocabulary().values() for name in kc.libraries)


def all_lines(places: Sequence[Lines]) -> list[int]:
    return sorted({line for lines in places for line in lines})


def keys_by_line(tags: Tags) -> dict[int, list[str]]:
    """The KCs on each line, the most telling first."""
    found = defaultdict(list)
    for key in sorted(tags, key=telling_first):
        for line in all_lines(tags[key]):
            found[line].append(key)
    return found


@cache
def telling_first(key: str) -> tuple[float, int, str]:
    return -WORTH[kc_of(key).level], -len(ancestors_of(key)), key


def shares_of(tags: Tags) -> dict[str, float]:
    """How much of a program each KC makes up. A line is divided among its KCs by their worth."""
    by_line = keys_by_line(tags)
    shares: dict[str, float] = defaultdict(float)
    for keys in by_line.values():
        implied = {ancestor for key in keys for ancestor in ancestors_of(key)}
        worths = [-telling_first(key)[0] for key in keys]
        whole = sum(worth for key, worth in zip(keys, worths, strict=True) if key not in implied)
        for key, worth in zip(keys, worths, strict=True):
            shares[key] += min(1, worth / whole) / len(by_line)
    return {key: max(round(share, 4), 0.0001) for key, share in shares.items()}
