"""Where a program works a stack, a queue, a heap, a linked list or a tree."""

from collections import defaultdict
from collections.abc import Iterator

from recommender.patterns.places import Place
from recommender.patterns.skills import Skill
from recommender.patterns.units import Unit
from recommender.syntax.building import whole_number
from recommender.syntax.tree import Attribute, Call, ForEach, Name, Node

Finding = tuple[Place, Skill]

_ADDING = (".append()", ".push()", ".appendleft()", ".insert()", ".enqueue()", ".put()")
_TAKING = (".pop()", ".popleft()", ".dequeue()")
_HEAP_CALLS = ("heappush()", "heappop()", "heapify()", ".heappush()", ".heappop()")


def containers(units: list[Unit]) -> Iterator[Finding]:
    """Stacks and queues, told by the end at which things go in and out.

    A field's uses span its methods.
    """
    uses = defaultdict(list)
    for unit in units:
        for place in unit.having(*_ADDING, *_TAKING, "method"):
            assert isinstance(place.node, Call)
            if isinstance(holder := place.node.receiver, Name):
                uses[holder.symbol].append((place, _move(place.node)))
    for places in uses.values():
        moves = {move for _, move in places}
        if {"in", "out first"} <= moves or {"in first", "out"} <= moves:
            yield from ((place, Skill.QUEUE) for place, move in places if move)
        elif {"in", "out"} <= moves:
            yield from ((place, Skill.STACK) for place, move in places if move)


def _move(call: Call) -> str | None:
    is_at_the_front = bool(call.arguments) and whole_number(call.arguments[0]) == 0
    match call.name:
        case "append" | "push" | "enqueue" | "put":
            return "in"
        case "appendleft" | "insert" if call.name == "appendleft" or is_at_the_front:
            return "in first"
        case "popleft" | "dequeue" | "pop" if call.name != "pop" or is_at_the_front:
            return "out first"
        case "pop" if not call.arguments:
            return "out"
    return None


def heap(unit: Unit) -> Iterator[Finding]:
    """Heaps: a library's, or an array with the children of `i` at `2 * i + 1` and the next."""
    yield from ((place, Skill.HEAP) for place in unit.having(*_HEAP_CALLS))
    children = defaultdict(list)
    for place in unit.having("+"):
        first, last = place.node.children[0], place.node.children[-1]
        if first.label == "*" and 2 in map(whole_number, first.children):
            children[whole_number(last)].append(place)
    if children[1] and children[2]:
        yield from ((place, Skill.HEAP) for place in children[1] + children[2])


def links(units: list[Unit]) -> Iterator[Finding]:
    """Linked lists and trees.

    A link is an attribute that leads to another node: the program follows it from one.
    """
    followed = set()
    for unit in units:
        walks = defaultdict(list)
        for place, target, value in unit.assignments():
            if isinstance(value, Attribute) and value.owner.same_as(target):
                followed.add(value.name)
                if place.loop:
                    walks[place.loop].append(place)
        for steps in walks.values():
            if len({step.node.children[1].word for step in steps}) == 1:  # two make it a tree
                yield from ((step, Skill.LIST_WALK) for step in steps)
        followed |= {branch for _, branch in _descents(unit)}
    for unit in units:
        for place, target, _ in unit.assignments():
            if isinstance(target, Attribute) and (target.name in followed or target.name == "next"):
                yield place, Skill.RELINK


def tree_recursion(unit: Unit) -> Iterator[Finding]:
    descents = list(_descents(unit))
    if len({branch for _, branch in descents}) > 1:
        yield from ((place, Skill.TREE_RECURSION) for place, _ in descents)
    for place in unit.having("recurse"):
        loop = place.loop
        is_over_children = isinstance(loop, ForEach) and _is_link(loop.source) and not place.branch
        if is_over_children and loop and place.node.contains(loop.children[0]):
            yield place, Skill.TREE_RECURSION


def _descents(unit: Unit) -> Iterator[tuple[Place, str]]:
    """Recursive calls on a part of a node, and the name of that part."""
    for place in unit.having("recurse"):
        if part := next(filter(_is_link, place.node.children), None):
            yield place, part.word


def _is_link(node: Node) -> bool:
    is_getter = isinstance(node, Call) and node.receiver and not node.arguments and node.word
    return node.label in ("attribute", "field") or bool(is_getter)
