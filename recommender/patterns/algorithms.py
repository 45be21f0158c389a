"""Where a function follows one of the plans of a second course. Each rule goes by structure."""

from collections import defaultdict
from collections.abc import Iterator

from recommender.patterns import structures
from recommender.patterns.places import Place
from recommender.patterns.skills import Skill
from recommender.patterns.structures import Finding
from recommender.patterns.units import Unit, labels_in, names_in, units_of
from recommender.syntax.tree import Assign, Call, ForEach, If, Index, Name, Node, While

_COMPARISONS = ("<", "<=")
_COMBINING = ("+", "*", "%", "min()", "max()", "or", "choose")
_UNDOING = {".pop()", ".remove()", ".discard()", "delete", "assign"}


def algorithms_of(places: list[Place], basic: dict[Place, Skill]) -> dict[Place, Skill]:
    """The algorithm that each place shows.

    Where two rules claim one place, the later is the more telling.
    """
    units = units_of(places)
    found = dict(structures.containers(units)) | dict(structures.links(units))
    for unit in units:
        found |= dict(_ordering(unit))
        found |= dict(_partition(unit, basic))
        for rule in _RULES:
            found |= dict(rule(unit))
    return found


def _middles(unit: Unit) -> dict[str, Place]:
    """Variables that are set to a fraction of a stretch, most often its half."""
    return {
        target.word: place
        for place, target, value in unit.assignments()
        if isinstance(target, Name) and any(map(_divides_a_stretch, value.glance()))
    }


def _divides_a_stretch(node: Node) -> bool:
    return node.label in ("//", "/", ">>") and node.children[0].label in ("+", "-", "*", "len()")


def _binary_search(unit: Unit) -> Iterator[Finding]:
    """The middle becomes one end or the other, in a loop or by recursion."""
    if not (middles := _middles(unit)):
        return
    moves = [
        place for place, target, _ in unit.assignments() if place.loop and isinstance(target, Name)
    ]
    narrowing = [
        place
        for place in (*moves, *unit.having("recurse"))
        if (place.branch or place.parent_label == "return")
        and names_in(place.node.children[-1] if place.label == "assign" else place.node)
        & middles.keys()
    ]
    if len({place.branch for place in narrowing}) > 1:
        yield from ((place, Skill.BINARY_SEARCH) for place in (*middles.values(), *narrowing))


def _divide_and_conquer(unit: Unit) -> Iterator[Finding]:
    """Two recursive calls that both happen, each on a part that was worked out first."""
    if len(calls := unit.having("recurse")) < 2:
        return
    worked_out = {t.word for _, t, value in unit.assignments() if value.label != "recurse"}
    together = defaultdict(list)
    for place in calls:
        is_on_a_part = "slice" in labels_in(place.node) or names_in(place.node) & worked_out
        is_descent = any(part.label in ("attribute", "field") for part in place.node.children)
        if is_on_a_part and not place.loop and not is_descent:
            together[place.branch].append(place)
    for pair in together.values():
        if len(pair) == 2:
            steps = *pair, *_middles(unit).values()
            yield from ((place, Skill.DIVIDE_AND_CONQUER) for place in steps)
            return


def _two_pointers(unit: Unit) -> Iterator[Finding]:
    steps = defaultdict(list)
    for place, target, value in unit.assignments():
        if place.loop and value.label in ("+", "-") and value.children[0].same_as(target):
            steps[target.word, value.label].append(place)
    for place in unit.having("while"):
        assert isinstance(place.node, While)
        if place.node.test.label in _COMPARISONS:
            low = place.node.test.children[0]
            high = place.node.test.children[-1]
            if steps[low.word, "+"] and steps[high.word, "-"]:
                closing = steps.pop((low.word, "+")) + steps.pop((high.word, "-"))
                yield from ((each, Skill.TWO_POINTERS) for each in (place, *closing))


def _partition(unit: Unit, basic: dict[Place, Skill]) -> Iterator[Finding]:
    """An element is picked once, and the others are moved or filtered by how they compare to it."""
    pivots = {
        target.word: place
        for place, target, value in unit.assignments()
        if isinstance(target, Name) and value.label in ("index", ".pop()") and not place.loop
    }
    tests = [p for p in unit.having(*_COMPARISONS) if names_in(p.node) & pivots.keys()]
    swaps = [place for place in unit.having("assign") if basic[place] is Skill.SWAP and place.loop]
    filters = [place for place in tests if place.parent_label == "generator"]
    if tests and (swaps or len(filters) > 1):
        compared = {name for place in tests for name in names_in(place.node)}
        picks = [place for name, place in pivots.items() if name in compared]
        yield from ((place, Skill.PARTITION) for place in (*picks, *tests, *swaps))


def _merge(unit: Unit) -> Iterator[Finding]:
    """While both sequences last, take from the one whose head is smaller."""
    for place in unit.having(*_COMPARISONS):
        loop = place.loop
        heads = place.node.children
        decides = place.parent and len(place.parent.node.children) > 2  # it has an `else`
        is_while_both = isinstance(loop, While) and loop.test.label == "and"
        if is_while_both and decides and all(head.label == "index" for head in heads):
            assert place.parent
            yield place.parent, Skill.MERGE
            branches = (each for part in place.parent.children[1:] for each in _statements(part))
            yield from ((each, Skill.MERGE) for each in branches)


def _statements(place: Place) -> list[Place]:
    block = place if place.label == "block" else next(reversed(place.children), place)
    return block.children if block.label == "block" else []


def _memoisation(unit: Unit) -> Iterator[Finding]:
    """A recursive function stores its result under its arguments, and returns what is stored."""
    if not (unit.function and unit.having("recurse")):
        return
    stores = {
        _root(target).word: place
        for place, target, _ in unit.assignments()
        if isinstance(target, Index) and not place.loop
    }
    hits = [
        place
        for place in unit.having("return")
        if place.branch
        and any(isinstance(v, Index) and _root(v).word in stores for v in place.node.children)
    ]
    if hits:
        used = {_root(place.node.children[0]).word for place in hits}
        yield from ((place, Skill.MEMOISATION) for place in (*hits, *map(stores.__getitem__, used)))


def _table(unit: Unit) -> Iterator[Finding]:
    """In a loop, a cell is worked out from other cells of the same table."""
    for place, target, value in unit.assignments():
        if not (place.loop and isinstance(target, Index)):
            continue
        # Copying within a row only moves elements about.
        is_worked_out = value.label in _COMBINING or isinstance(target.owner, Index)
        cells = (part for part in value.glance() if isinstance(part, Index))
        table = _root(target)
        row = target.owner
        others = (cell for cell in cells if not (cell.same_as(target) or cell.same_as(row)))
        if is_worked_out and any(_root(c).same_as(table) and _is_earlier(c, value) for c in others):
            yield place, Skill.TABLE


def _is_earlier(cell: Index, value: Node) -> bool:
    return bool(labels_in(cell) & {"-", "+"}) or value.label in ("min()", "max()", "+")


def _ordering(unit: Unit) -> Iterator[Finding]:
    """Elements of a list are compared, and then moved within it."""
    for place, target, value in unit.assignments():
        decision = place.branch or place.loop
        if not (place.loop and isinstance(decision, If | While)):
            continue
        moved = target.children[0] if target.label == "tuple" and target.children else target
        if isinstance(moved, Index) and value.label in ("index", "tuple"):
            tests = (part for part in decision.test.glance() if part.label in _COMPARISONS)
            sides = (side for test in tests for side in test.children)
            if any(isinstance(side, Index) and side.owner.same_as(moved.owner) for side in sides):
                yield place, Skill.ORDERING
                yield from (
                    (each, Skill.ORDERING) for each in place.ancestors() if each.node is decision
                )


def _root(node: Node) -> Node:
    while isinstance(node, Index):
        node = node.owner
    return node


def _backtracking(unit: Unit) -> Iterator[Finding]:
    """Something is changed before a recursive call, and changed back after it."""
    for call in unit.having("recurse"):
        step = next(place for place in (call, *call.ancestors()) if place.is_statement)
        at = next(at for at, sibling in enumerate(step.siblings) if sibling is step.node)
        changed = {_changed_by(each) for each in step.siblings[:at]} - {""}
        undoing = [n for n in step.siblings[at + 1 :] if n.label in _UNDOING]
        if any(_changed_by(each) in changed for each in undoing):
            yield call, Skill.BACKTRACKING
            pair = {node for node in step.siblings if _changed_by(node) in changed}
            changes = unit.having(*{node.label for node in pair})[:200]
            yield from ((place, Skill.BACKTRACKING) for place in changes if place.node in pair)


def _changed_by(statement: Node) -> str:
    match statement:
        case Assign(target=Index() as target):
            return _root(target).word
        case Assign(target=target) if target.label == "tuple" and target.children:
            return _root(target.children[0]).word
        case Call(receiver=Node() as holder) if statement.label.startswith("."):
            return _root(holder).word
    return ""


def _graph_search(unit: Unit) -> Iterator[Finding]:
    """Each neighbour that passes a test is put on a worklist, or visited by recursion."""
    takes = [p for p in unit.having(".pop()", ".popleft()", "heappop()", ".dequeue()") if p.loop]
    adds = unit.having(".append()", "heappush()", ".enqueue()") if takes else []
    worklists = {name for place in takes for name in names_in(place.node)}
    visits = [p for p in adds if names_in(p.node.children[0]) & worklists] + unit.having("recurse")
    for place in visits:
        loop = place.loop
        branch = place.branch
        if not (isinstance(loop, ForEach) and isinstance(branch, If)):
            continue
        neighbour = names_in(loop.target)
        is_of_a_vertex = loop.source.label != "range()" and loop.source.children
        if (
            is_of_a_vertex
            and neighbour & names_in(branch.test)
            and neighbour & names_in(place.node)
        ):
            around = [each for each in place.ancestors() if each.node in (loop, branch)]
            yield from ((each, Skill.GRAPH_SEARCH) for each in (place, *around, *takes[:1]))


def _sort_key(unit: Unit) -> Iterator[Finding]:
    for place in unit.having("sorted()", ".sort()"):
        if any(part.label == "lambda" or part.word == "key" for part in place.node.children):
            yield place, Skill.SORT_KEY


def _generator(unit: Unit) -> Iterator[Finding]:
    return ((place, Skill.GENERATOR) for place in unit.having("yield"))


_RULES = (
    _generator,
    _sort_key,
    structures.heap,
    _two_pointers,
    _table,
    _merge,
    _divide_and_conquer,
    _binary_search,
    structures.tree_recursion,
    _memoisation,
    _backtracking,
    _graph_search,
)
