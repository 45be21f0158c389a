"""Syntax concepts: the constructs that a program uses, in any language and in plain words."""

from collections.abc import Iterator

from recommender.syntax.inference import TEXTS
from recommender.syntax.symbols import Sort
from recommender.syntax.tree import (
    IMPLIED,
    Assign,
    Call,
    Class,
    Collection,
    ForEach,
    Function,
    Index,
    Name,
    Node,
    Operation,
    Program,
    While,
)

_SPELLINGS = {
    "Assignment": "assign",
    "Printing": "print()",
    "Input": "input()",
    "Whole numbers": "int",
    "Decimal numbers": "float",
    "Strings": "str",
    "True and false": "bool",
    "No value (None, null)": "none",
    "Adding and subtracting": "+ - neg",
    "Multiplying and dividing": "* /",
    "Whole-number division": "// divmod()",
    "Remainder": "%",
    "Powers and math functions": "** sqrt() abs() round() floor() ceil() sin() cos() log() exp()",
    "Random numbers": "random() randint() randrange() choice() shuffle() uniform()",
    "Type conversion": "int() float() str() bool() ord() chr()",
    "Equality test": "== !=",
    "Order comparison": "< <=",
    "And, or, not": "and or not",
    "Bit operations": "& | ^ ~ << >>",
    "Membership test": "in",
    "If": "if",
    "Else": "else",
    "Else-if": "elif",
    "Conditional expression": "choose",
    "For loop": "for",
    "Range of numbers": "range()",
    "Enumerate and zip": "enumerate() zip()",
    "While loop": "while",
    "Break and continue": "break continue",
    "Lists and arrays": "list list()",
    "Tuples": "tuple",
    "Sets": "set set()",
    "Dictionaries": "dict .keys() .values() .items() .setdefault() .get()",
    "Indexing": "index",
    "Slicing": "slice",
    "Length": "len()",
    "Sum, minimum and maximum": "sum() min() max() any() all()",
    "List methods": ".append() .extend() .insert() .remove() .pop() .index() .reverse() .count() "
    ".popleft() .appendleft()",
    "Sorting": ".sort() sort() sorted()",
    "Comprehension": "comprehension",
    "Map, filter and reduce": "map() filter() reduce() .map() .filter() .reduce()",
    "String methods": ".lower() .upper() .strip() .rstrip() .replace() .find() .startswith() "
    ".endswith() .isdigit() .isalpha() .isupper() .islower() .title()",
    "Splitting and joining text": ".split() .splitlines() .join()",
    "String formatting": "format .format()",
    "Defining a function": "def",
    "Return": "return",
    "Calling your own function": "call",
    "Recursion": "recurse",
    "Lambda": "lambda",
    "Generators": "yield",
    "Defining a class": "class",
    "Fields": "field",
    "Using objects": "new method attribute",
    "Inheritance": "extends super()",
    "Handling exceptions": "try",
    "Raising exceptions": "raise assert",
    "Files": "open() .read() .readline() .readlines() .write()",
    "Pointers": "deref address",
    "Unpacking": "spread",
}
_BY_LABEL = {label: concept for concept, labels in _SPELLINGS.items() for label in labels.split()}
# Where the author's spelling shows something else than the form that the tree gives it.
_AS_SPELLED = {
    "switch": "Switch",
    "for": "For loop",
    "struct": "Structs",
    "union": "Structs",
    "malloc": "Allocating memory",
    "free": "Allocating memory",
    "map": "Map, filter and reduce",
    "filter": "Map, filter and reduce",
    "forEach": "Map, filter and reduce",
    "isEmpty": "Length",
    "empty": "Length",
    "compareTo": "Order comparison",
    "compare": "Order comparison",
}
_ALSO_SPELLED = {"->": "Pointers", "new": "Allocating memory", "cast": "Type conversion"}
_STRUCTURAL = [
    "Parameters",
    "Nested loops",
    "Two-dimensional indexing",
    "Joining strings and lists",
]
CONCEPTS = list(dict.fromkeys([*_SPELLINGS, *_AS_SPELLED.values(), *_STRUCTURAL]))


def concepts_of(program: Program) -> set[str]:
    """A program's concepts, from the tree as it was parsed, since the normal form forgets some."""
    concepts: set[str | None] = set()
    pending: list[tuple[Node, bool]] = [(program, False)]
    while pending:
        node, in_loop = pending.pop()
        children = node.children
        if isinstance(node, Function) and node.name == "main" and node.returns in ("int", "void"):
            # The language asks for it, and for the `return 0` at its end.
            children = [step for step in node.body.statements if step.label != "return"]
        elif node.spelled != IMPLIED:
            concepts.update(_shown_by(node, in_loop))
        in_loop = isinstance(node, ForEach | While) or (in_loop and not isinstance(node, Function))
        pending += [(child, in_loop) for child in children]
    return {concept for concept in concepts if concept}


def _shown_by(node: Node, in_loop: bool) -> Iterator[str | None]:
    yield _ALSO_SPELLED.get(node.spelled)
    yield _AS_SPELLED.get(node.spelled) or _by_kind(node)
    match node:
        case Function() if node.parameters.names:
            yield "Parameters"
        case ForEach() | While() if in_loop:
            yield "Nested loops"
        case Index(owner=Index()):
            yield "Two-dimensional indexing"
        case Name() if node.type.sort is Sort.POINTER:
            yield "Pointers"
        case Assign(target=Collection()) | ForEach(target=Collection()):
            yield "Unpacking"


def _by_kind(node: Node) -> str | None:
    match node:
        case Class(is_namespace=True):
            return None
        case Operation(label="+" | "*") if node.type.sort in (*TEXTS, Sort.LIST, Sort.SEQUENCE):
            return "Joining strings and lists"
        case Call(receiver=Node() as receiver) if _BY_LABEL.get(node.label) == "List methods":
            if receiver.type.sort in TEXTS:
                return "String methods"
            return "Dictionaries" if receiver.type.sort is Sort.DICT else "List methods"
    return _BY_LABEL.get(node.label)
