"""What a rule's `where` can ask of the code that fills a hole."""

import re
from collections.abc import Callable, Mapping

from recommender.kcs import flaws
from recommender.kcs.outline import Outline, key_of_name, name_of
from recommender.syntax.symbols import Binding, Sort
from recommender.syntax.tree import (
    Assign,
    Class,
    Collection,
    Function,
    Index,
    Name,
    Node,
    Parameters,
)

Test = Callable[[Node, Outline], object]

_SOURCE_READ = 300  # bytes


def _source_of(node: Node, outline: Outline) -> str:
    start = node.span.start
    end = min(node.span.end, start + _SOURCE_READ)
    return outline.program.source[start:end].decode(errors="replace")


def _kind_around(node: Node, outline: Outline) -> str:
    return outline.kinds[outline.parents[outline.position[node]]]


# A condition lists the values that one of these may have.
_ASPECTS: dict[str, Callable[[Node, Outline], str]] = {
    "kind": lambda node, outline: outline.kinds[outline.position[node]],
    "name": lambda node, _: name_of(node),
    "type": lambda node, _: node.type.sort.value,
    "spelled": lambda node, _: node.spelled,
    "within": _kind_around,
}
# A condition gives a regular expression that is found in one of these.
_TEXTS: dict[str, Callable[[Node, Outline], str]] = {
    "like": lambda node, _: name_of(node),
    "source": _source_of,
    "declared": lambda node, _: getattr(node, "declared", ""),
}


def _has_defaults(node: Node, _: Outline) -> bool:
    return isinstance(node, Parameters) and len(node.names) > node.required + node.is_variadic


def _is_overloaded(node: Node, outline: Outline) -> bool:
    owner = outline.nodes[outline.parents[outline.position[node]]]
    members = getattr(owner, "body", owner).children
    namesakes = (each for each in members if isinstance(each, Function) and each.name == node.word)
    return len({len(each.parameters.names) for each in namesakes}) > 1


def _overrides(node: Node, outline: Outline) -> bool:
    """Whether a class that its own derives from has a method of its name."""
    owner = outline.nodes[outline.parents[outline.position[node]]]
    bases = {base.name for base in owner.bases} if isinstance(owner, Class) else set()
    classes = (outline.nodes[at] for at in outline.by_key.get("class", ()))
    members = (
        m for c in classes if isinstance(c, Class) and c.name in bases for m in c.body.children
    )
    return any(isinstance(member, Function) and member.name == node.word for member in members)


def _has_binding(*bindings: Binding) -> Test:
    return lambda node, _: (
        isinstance(node, Name) and node.symbol and node.symbol.binding in bindings
    )


def _is_captured(node: Node, outline: Outline) -> bool:
    """Whether a variable belongs to a function around the one that uses it."""
    inner = outline.functions[outline.position[node]]
    outer = outline.nodes[outline.functions[inner]]
    if not (isinstance(node, Name) and isinstance(outer, Function) and node.symbol):
        return False
    is_local = node.symbol.binding in (Binding.LOCAL, Binding.PARAMETER)
    earlier = (outline.nodes[at] for at in range(outline.position[outer], inner)[:200])
    return is_local and any(getattr(each, "symbol", None) is node.symbol for each in earlier)


def _has_one_link(node: Node, outline: Outline) -> bool:
    """Whether a class has one field of its own type. A tree's node has more."""
    if not (isinstance(node, Class) and node.is_linked):
        return False
    members = (each for each in node.body.statements if not isinstance(each, Function))
    fields = (_source_of(each, outline) for each in members)
    links = [text for text in fields if node.name in text]
    return len(links) == 1 and "," not in links[0]


def _calls_a_parameter(node: Node, outline: Outline) -> bool:
    function = outline.nodes[outline.functions[outline.position[node]]]
    names = function.parameters.names if isinstance(function, Function) else []
    return any(each.word == node.word for each in names)


def _moves_an_element(node: Node, _: Outline) -> bool:
    """Whether it puts an element of a list elsewhere in that list, alone or in a swap."""
    if not isinstance(node, Assign):
        return False
    target = _first_of(node.target)
    value = _first_of(node.value)
    return (
        isinstance(target, Index) and isinstance(value, Index) and target.owner.same_as(value.owner)
    )


def _first_of(side: Node) -> Node:
    match side:
        case Collection(sort=Sort.TUPLE, items=[first, *_]):
            return first
    return side


def _ends_with_its_target(node: Node, outline: Outline) -> bool:
    assignment = outline.nodes[outline.parents[outline.position[node]]]
    match assignment, node.children:
        case Assign(target=target), [*_, last]:
            return last.same_as(target)
    return False


# For the few things that do not show in the shape of the code.
_PREDICATES: dict[str, Test] = {
    "has_defaults": _has_defaults,
    "is_variadic": lambda node, _: getattr(node, "is_variadic", False),
    "is_static": lambda node, _: getattr(node, "is_static", False),
    "has_one_link": _has_one_link,
    "is_overloaded": _is_overloaded,
    "overrides": _overrides,
    "is_parameter": _has_binding(Binding.PARAMETER),
    "calls_a_parameter": _calls_a_parameter,
    "stands_alone": lambda node, _: not getattr(node, "clauses", ()),
    "moves_an_element": _moves_an_element,
    "ends_with_its_target": _ends_with_its_target,
    "is_function": _has_binding(Binding.FUNCTION),
    "is_captured": _is_captured,
    "is_in_a_function": lambda node, outline: outline.functions[outline.position[node]],
    **flaws.PREDICATES,
}


class Condition:
    """All that is asked of one hole. `not_` before an aspect turns it round."""

    def __init__(self, asked: Mapping[str, str]) -> None:
        self.kinds = frozenset(asked.get("kind", "").split())
        self.names = frozenset(map(key_of_name, asked.get("name", "").split()))
        self.needs = [keys for keys in (self.names, self.kinds) if keys]
        self._tests = [
            (_test(aspect.removeprefix("not_"), value), not aspect.startswith("not_"))
            for aspect, value in asked.items()
        ]

    def holds(self, node: Node, outline: Outline) -> bool:
        for test, wanted in self._tests:  # noqa: SIM110  # twice as quick as a generator
            if bool(test(node, outline)) is not wanted:
                return False
        return True


def _test(aspect: str, value: str) -> Test:
    if aspect == "predicate":
        return _PREDICATES[value]
    if aspect in _TEXTS:
        text_of, pattern = _TEXTS[aspect], re.compile(value)
        return lambda node, outline: pattern.search(text_of(node, outline))
    value_of, values = _ASPECTS[aspect], frozenset(value.split())
    return lambda node, outline: value_of(node, outline) in values
