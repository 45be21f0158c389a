"""Which skill each node of a program shows, judged by the pattern that it is part of."""

from recommender.patterns.normal_form import reads_input
from recommender.patterns.places import Loop, Place
from recommender.patterns.roles import Role, Roles, role_in_loop
from recommender.patterns.skills import Skill
from recommender.syntax.inference import TEXTS
from recommender.syntax.symbols import Sort
from recommender.syntax.tree import (
    Assign,
    Call,
    Collection,
    ElseIf,
    ForEach,
    Function,
    If,
    Index,
    Literal,
    Name,
    Node,
    Operation,
    Return,
    While,
)

_SPELLINGS = {
    Skill.ARITHMETIC: "+ - * / ** neg",
    Skill.BITS: "& | ^ ~ << >>",
    Skill.POINTERS: "deref address",
    Skill.UNPACKING: "spread",
    Skill.QUOTIENT: "// divmod()",
    Skill.MATH: "abs() round() sqrt() floor() ceil() sin() cos() tan() log() exp() hypot()",
    Skill.RANDOM: "random() randint() randrange() choice() shuffle() uniform() sample()",
    Skill.INPUT: "input()",
    Skill.OUTPUT: "print()",
    Skill.COMPARISON: "< <= != ==",
    Skill.LOGIC: "and or not",
    Skill.CONVERSION: "int() float() str() bool() ord() chr() list() tuple() set()",
    Skill.MEMBERSHIP: "in",
    Skill.EITHER_OR: "choose",
    Skill.EARLY_EXIT: "break continue",
    Skill.JOIN_TEXT: "format .format() .join()",
    Skill.TEXT_METHODS: ".lower() .upper() .strip() .lstrip() .rstrip() .replace() .find() "
    ".startswith() .endswith() .isdigit() .isalpha() .isupper() .islower() .isspace() .title() "
    ".capitalize() .isalnum()",
    Skill.SPLIT: ".split() .splitlines() .partition()",
    Skill.SLICE: "slice",
    Skill.NEW_LIST: "list set",
    Skill.GROW_LIST: ".append() .appendleft() .extend() .insert() .add()",
    Skill.LIST_METHODS: ".sort() sorted() .reverse() reversed() .remove() .pop() .index() "
    ".popleft() .count() .clear() delete",
    Skill.AGGREGATE: "len() sum() min() max() any() all()",
    Skill.COMPREHENSION: "comprehension map() filter() .map() .filter() reduce()",
    Skill.DICTIONARY: "dict .get() .keys() .values() .items() .setdefault() .update()",
    Skill.FUNCTION: "lambda",
    Skill.CALL: "call",
    Skill.RECURSION: "recurse",
    Skill.CLASS: "class",
    Skill.OBJECTS: "new method attribute",
    Skill.INHERITANCE: "extends super() .__init__()",
    Skill.EXCEPTIONS: "try catch finally raise",
    Skill.FILES: "open() .read() .readline() .readlines() .write() .writelines() .close()",
}
_BY_LABEL = {label: skill for skill, labels in _SPELLINGS.items() for label in labels.split()}
_JOINING = {
    Sort.STR: Skill.JOIN_TEXT,
    Sort.BUILDER: Skill.JOIN_TEXT,
    Sort.LIST: Skill.GROW_LIST,
    Sort.TUPLE: Skill.GROW_LIST,
    Sort.SEQUENCE: Skill.SLICE,
}
_BY_ROLE = {
    Role.BEST: Skill.BEST,
    Role.TEXT: Skill.BUILD_TEXT,
    Role.TOTAL: Skill.TOTAL,
    Role.PRODUCT: Skill.PRODUCT,
    Role.SHRINKING: Skill.SHRINK,
    Role.FLAG: Skill.FLAG,
    Role.PREVIOUS: Skill.PREVIOUS,
}
# An idiom takes in the plain operations that it is made of: the `+` of a total is no skill apart.
_PLAIN = frozenset({
    Skill.ARITHMETIC, Skill.COMPARISON, Skill.CONVERSION, Skill.AGGREGATE, Skill.INDEXING,
})  # fmt: skip
_WRAPPERS = frozenset({Skill.OUTPUT, Skill.RETURN, Skill.CALL, Skill.VARIABLES})


def skills_of(places: list[Place], roles: Roles) -> dict[Place, Skill]:
    """The skill of each place.

    `places` come parents first, so a node with no skill of its own can take its parent's.
    """
    skills: dict[Place, Skill] = {}
    for place in places:
        own = _own_skill(place, roles)
        outer = None if place.is_statement or not place.parent else skills.get(place.parent)
        if outer and (own is None or (own in _PLAIN and outer not in _WRAPPERS)):
            own = outer
        skills[place] = own or Skill.OTHER
    return skills


def _own_skill(place: Place, roles: Roles) -> Skill | None:
    match node := place.node:
        case Name() | Literal():
            return None
        case Assign():
            return _assignment(node, place, roles)
        case If():
            return _decision(node, place, roles)
        case ForEach() | While():
            return _loop(node, place, roles)
        case Function():
            return Skill.CLASS if place.parent_label == "class" else Skill.FUNCTION
        case Return() if place.loop:
            return Skill.EARLY_EXIT
        case Return():
            has_field = any(part.label == "field" for part in node.glance())
            return Skill.FIELDS if has_field else Skill.RETURN
    return _expression(node, place.parent_label)


def _expression(node: Node, parent_label: str) -> Skill | None:
    if node.spelled in ("malloc", "new", "free") or node.label == "sizeof":
        return Skill.ALLOCATION
    if node.label == "with" and any("open" in part.word for part in node.glance()):
        return Skill.FILES
    match node:
        case Operation():
            return _operation(node, parent_label)
        case Call():
            return _call(node)
        case Index() if _is_in_a_dictionary(node):
            return Skill.DICTIONARY
        case Index(owner=owner):
            return Skill.GRID if isinstance(owner, Index) else Skill.INDEXING
        case Collection(label="list", items=[Collection(label="list"), *_]):
            return Skill.GRID
        case Collection(label="list") if parent_label == "list":
            return None
    return _BY_LABEL.get(node.label)


def _is_in_a_dictionary(element: Index) -> bool:
    """Also under a pair of keys, which the tree has as one index within another."""
    owner = element.owner.owner if isinstance(element.owner, Index) else element.owner
    return Sort.DICT in (owner.type.sort, element.owner.type.sort)


def _operation(node: Operation, parent_label: str) -> Skill | None:
    match node.label, node.operands:
        case "==" | "!=", operands if any(operand.label == "%" for operand in operands):
            return Skill.DIVISIBILITY
        case "%", _:
            return None if parent_label in ("==", "!=") else Skill.QUOTIENT
        case "and" | "or", [first, second] if _bounds_one_value(first, second):
            return Skill.RANGE_CHECK
        case "*", [Collection(label="list") as items, _]:
            return Skill.ALLOCATION if items.spelled in ("malloc", "new") else Skill.NEW_LIST
        case "+" | "*", _ if node.type.sort in _JOINING:
            return _JOINING[node.type.sort]
        case "&" | "|" | "^", operands if any(each.type.sort is Sort.SET for each in operands):
            return Skill.MEMBERSHIP
        case "^", _ if node.type.sort is Sort.BOOL:
            return Skill.LOGIC
    return _BY_LABEL.get(node.label)


def _call(call: Call) -> Skill | None:
    match call:
        case Call(label="int()" | "float()" | "bool()", arguments=[Call(label="input()")]):
            return Skill.INPUT
        case Call(label="range()" | "enumerate()" | "zip()"):
            return None
    skill = _BY_LABEL.get(call.label, Skill.LIBRARY)
    sort = call.receiver.type.sort if call.receiver else None
    if skill in (Skill.LIST_METHODS, Skill.LIBRARY) and sort in TEXTS:
        return Skill.TEXT_METHODS
    return Skill.DICTIONARY if skill is Skill.LIST_METHODS and sort is Sort.DICT else skill


def _bounds_one_value(first: Node, second: Node) -> bool:
    if not {first.label, second.label} <= {"<", "<="}:
        return False
    pairs = zip(first.children, reversed(second.children), strict=False)
    return any(not isinstance(a, Literal) and a.same_as(b) for a, b in pairs)


def _assignment(node: Assign, place: Place, roles: Roles) -> Skill:
    target = node.target
    value = node.value
    step = role_in_loop(place)
    role = roles.of(target)
    if _is_swap(node, place):
        return Skill.SWAP
    if isinstance(target, Collection):
        return Skill.UNPACKING
    if isinstance(target, Index):
        return _element_write(
            target, value, None if roles.of(target.key) is Role.POSITION else step
        )
    if step is Role.COUNTER:
        return Skill.COUNT if place.branch and not _is_scan_position(target, place) else Skill.STEP
    starts_it = not place.loop or isinstance(value, Literal)
    if role in _BY_ROLE and (step or (starts_it and not reads_input(value))):
        return _BY_ROLE[role]
    if target.label == "field":
        return Skill.FIELDS
    if reads_input(value):
        return Skill.INPUT
    if target.label == "deref":
        return Skill.POINTERS
    if isinstance(target, Name) and value.label in ("+", "-") and value.contains(target):
        return Skill.UPDATE
    return _expression(value, place.parent_label) or Skill.VARIABLES


def _is_scan_position(variable: Node, place: Place) -> bool:
    """Whether a while loop both tests the variable and reads by it."""
    if not (isinstance(place.loop, While) and place.loop.test.contains(variable)):
        return False
    return any(isinstance(n, Index) and n.key.contains(variable) for n in place.loop.glance())


def _element_write(target: Index, value: Node, step: Role | None) -> Skill:
    if _is_in_a_dictionary(target):
        is_tally = step or any(part.label == ".get()" for part in value.glance())
        return Skill.TALLY if is_tally else Skill.DICTIONARY
    if step in (Role.TOTAL, Role.COUNTER):
        return Skill.TALLY
    return Skill.GRID if isinstance(target.owner, Index) else Skill.ELEMENT_WRITE


def _is_swap(node: Assign, place: Place) -> bool:
    match node:
        case Assign(target=Collection(items=[a, b]), value=Collection(items=[c, d])):
            return a.same_as(d) and b.same_as(c)
    around = place.siblings
    for trio in zip(around, around[1:], around[2:], strict=False):
        match trio:
            case Assign() as first, Assign() as second, Assign() as third:
                links = ((first, second), (second, third), (third, first))
                if all(one.value.same_as(following.target) for one, following in links):
                    return True
    return False


def _decision(node: If, place: Place, roles: Roles) -> Skill:
    steps = node.body.statements
    assigned = (step.target for step in steps if isinstance(step, Assign))
    if place.loop and any(roles.of(t) is Role.BEST and node.test.contains(t) for t in assigned):
        return Skill.BEST
    if any(isinstance(clause, ElseIf) for clause in node.clauses):
        return Skill.CHAIN
    if place.branch or any(isinstance(step, If) for step in steps):
        return Skill.NESTED_DECISION
    if node.clauses:
        return Skill.EITHER_OR
    return Skill.FILTER if place.loop else Skill.GUARD


def _loop(node: Loop, place: Place, roles: Roles) -> Skill:
    steps = node.body.statements
    if isinstance(node, While):
        if any(roles.of(part) is Role.SENTINEL for part in node.test.glance()):
            only_asks = all(reads_input(step) or step.label == "print()" for step in steps)
            is_sentinel = node.test.label == "!=" or not only_asks
            return Skill.SENTINEL_LOOP if is_sentinel else Skill.VALIDATION_LOOP
        if node.test.label == "bool" and any(map(reads_input, steps)):
            return Skill.SENTINEL_LOOP
    if place.loop or any(isinstance(step, Loop) for step in steps):
        return Skill.NESTED_LOOP
    if isinstance(node, While):
        return Skill.WHILE_LOOP
    if node.source.label == "range()":
        has_length = any(part.label == "len()" for part in node.source.glance())
        return Skill.INDEX_LOOP if has_length else Skill.COUNTED_LOOP
    return Skill.INDEX_LOOP if node.source.label == "enumerate()" else Skill.EACH_LOOP
