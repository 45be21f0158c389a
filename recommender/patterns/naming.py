"""Which skill each node of a program shows, judged by the pattern that it is part of."""

from recommender.patterns.places import Place
from recommender.patterns.roles import Role, Roles, role_in_loop
from recommender.patterns.skills import Skill
from recommender.syntax.tree import ARITHMETIC, LITERALS, VARIABLES, Node

_SPELLINGS = {
    Skill.QUOTIENT: "// divmod()",
    Skill.MATH: "abs() round() sqrt() floor() ceil() sin() cos() tan() log() exp() hypot()",
    Skill.RANDOM: "random() randint() randrange() choice() shuffle() uniform() sample()",
    Skill.INPUT: "input()",
    Skill.OUTPUT: "print()",
    Skill.COMPARISON: "< <= != ==",
    Skill.LOGIC: "and or not ^",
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
    Skill.GROW_LIST: ".append() .extend() .insert() .add()",
    Skill.LIST_METHODS: ".sort() sorted() .reverse() reversed() .remove() .pop() .index() "
    ".count() .clear() delete",
    Skill.AGGREGATE: "len() sum() min() max() any() all()",
    Skill.COMPREHENSION: "comprehension map() filter()",
    Skill.DICTIONARY: "dict .get() .keys() .values() .items() .setdefault() .update()",
    Skill.FUNCTION: "lambda",
    Skill.CALL: "call",
    Skill.RECURSION: "recurse",
    Skill.CLASS: "class",
    Skill.OBJECTS: "new method attribute",
    Skill.INHERITANCE: "extends super() .__init__()",
    Skill.EXCEPTIONS: "try catch finally raise assert",
    Skill.FILES: "with open() .read() .readline() .readlines() .write() .writelines() .close()",
}
_BY_LABEL = {label: skill for skill, labels in _SPELLINGS.items() for label in labels.split()}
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
    """`places` come parents first, so a node with no skill of its own can take its parent's."""
    skills: dict[Place, Skill] = {}
    for place in places:
        own = _own_skill(place, roles)
        outer = None if place.is_statement or not place.parent else skills.get(place.parent)
        if outer and (own is None or (own in _PLAIN and outer not in _WRAPPERS)):
            own = outer
        skills[place] = own or Skill.OTHER
    return skills


def _own_skill(place: Place, roles: Roles) -> Skill | None:
    node = place.node
    match node.label:
        case "assign" if len(node.children) == 2:
            return _assignment(place, roles)
        case "if":
            return _decision(place, roles)
        case "for" | "while":
            return _loop(place, roles)
        case "def":
            return Skill.CLASS if place.parent_label == "class" else Skill.FUNCTION
        case "return" if place.loop:
            return Skill.EARLY_EXIT
        case "return":
            return Skill.FIELDS if node.has("field") else Skill.RETURN
    return _expression(node, place, roles)


def _expression(node: Node, place: Place, roles: Roles) -> Skill | None:
    match node.label, node.children:
        case "==" | "!=", operands if any(operand.label == "%" for operand in operands):
            return Skill.DIVISIBILITY
        case "%", _:
            return None if place.parent_label in ("==", "!=") else Skill.QUOTIENT
        case "and" | "or", [first, second] if _bounds_one_value(first, second):
            return Skill.RANGE_CHECK
        case "index", [Node(label="index"), *_]:
            return Skill.GRID
        case "index", [owner, *_]:
            is_mapping = roles.of(owner, place) is Role.MAPPING
            return Skill.DICTIONARY if is_mapping else Skill.INDEXING
        case "list", [Node(label="list"), *_]:
            return Skill.GRID
        case "list", _ if place.parent_label == "list":
            return None
        case "*", [Node(label="list"), _]:
            return Skill.NEW_LIST
        case "+", operands if any(_is_text(operand, place, roles) for operand in operands):
            return Skill.JOIN_TEXT
        case "int()" | "float()" | "bool()", [Node(label="input()")]:
            return Skill.INPUT
        case "range()" | "enumerate()" | "zip()", _:
            return None
        case label, _ if label in ARITHMETIC and label not in _BY_LABEL:
            return Skill.ARITHMETIC
    return _BY_LABEL.get(node.label) or (Skill.LIBRARY if node.label.endswith("()") else None)


def _is_text(node: Node, place: Place, roles: Roles) -> bool:
    in_a_loop_string = roles.of(node, place) is Role.TEXT
    return not in_a_loop_string and (node.label in ("str", "str()") or roles.is_string(node, place))


def _bounds_one_value(first: Node, second: Node) -> bool:
    if not {first.label, second.label} <= {"<", "<="}:
        return False
    pairs = zip(first.children, reversed(second.children), strict=False)
    return any(a.label not in LITERALS and a.same_as(b) for a, b in pairs)


def _assignment(place: Place, roles: Roles) -> Skill:
    target, value = place.node.children
    step, role = role_in_loop(place), roles.of(target, place)
    if _is_swap(place):
        return Skill.SWAP
    if target.label == "index" and target.children:
        owner = target.children[0]
        if roles.of(owner, place) is Role.MAPPING:
            return Skill.TALLY if step or value.has(".get()") else Skill.DICTIONARY
        if step in (Role.TOTAL, Role.COUNTER):
            return Skill.TALLY
        return Skill.GRID if owner.label == "index" else Skill.ELEMENT_WRITE
    if step is Role.COUNTER:
        return Skill.COUNT if place.branch else Skill.STEP
    starts_it = not place.loop or value.label in LITERALS
    if role in _BY_ROLE and (step or (starts_it and not value.has("input()"))):
        return _BY_ROLE[role]
    if target.label == "field":
        return Skill.FIELDS
    if value.has("input()"):
        return Skill.INPUT
    if target.label in VARIABLES and value.label in ("+", "-") and value.contains(target):
        return Skill.UPDATE
    return _expression(value, place, roles) or Skill.VARIABLES


def _is_swap(place: Place) -> bool:
    target, value = place.node.children
    if target.label == value.label == "tuple" and len(target.children) == 2:
        return target.same_as(value.become("tuple", *reversed(value.children)))
    around = place.siblings
    for trio in zip(around, around[1:], around[2:], strict=False):
        if all(step.label == "assign" and len(step.children) == 2 for step in trio):
            following = (*trio[1:], trio[0])
            links = zip(trio, following, strict=True)
            if all(a.children[1].same_as(b.children[0]) for a, b in links):
                return True
    return False


def _decision(place: Place, roles: Roles) -> Skill:
    node = place.node
    labels = [child.label for child in node.children]
    assigned = [s.children[0] for s in node.body if s.label == "assign" and s.children]
    if place.loop and any(
        roles.of(target, place) is Role.BEST and node.children[0].contains(target)
        for target in assigned
    ):
        return Skill.BEST
    if "elif" in labels:
        return Skill.CHAIN
    if place.branch or any(statement.label == "if" for statement in node.body):
        return Skill.NESTED_DECISION
    if "else" in labels:
        return Skill.EITHER_OR
    return Skill.FILTER if place.loop else Skill.GUARD


def _loop(place: Place, roles: Roles) -> Skill:
    node = place.node
    if node.label == "while":
        test = node.children[0]
        if any(roles.of(part, place) is Role.SENTINEL for part in test.walk()):
            only_asks = all(s.has("input()") or s.label == "print()" for s in node.body)
            is_sentinel = test.label == "!=" or not only_asks
            return Skill.SENTINEL_LOOP if is_sentinel else Skill.VALIDATION_LOOP
        if test.label == "bool" and node.has("input()"):
            return Skill.SENTINEL_LOOP
    if place.loop or any(statement.label in ("for", "while") for statement in node.body):
        return Skill.NESTED_LOOP
    if node.label == "while":
        return Skill.WHILE_LOOP
    source = node.children[1]
    if source.label == "enumerate()" or (source.label == "range()" and source.has("len()")):
        return Skill.INDEX_LOOP
    return Skill.COUNTED_LOOP if source.label == "range()" else Skill.EACH_LOOP
