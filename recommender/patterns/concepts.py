"""Syntax concepts: the constructs that a program uses, in any language and in plain words."""

from recommender.patterns.places import Place, places
from recommender.syntax.tree import LOOPS, Node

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
    "And, or, not": "and or not ^",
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
    "List methods": ".append() .extend() .insert() .remove() .pop() .index() .reverse() .count()",
    "Sorting": ".sort() sort() sorted()",
    "Comprehension": "comprehension",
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
}
_BY_LABEL = {label: concept for concept, labels in _SPELLINGS.items() for label in labels.split()}
CONCEPTS = [*_SPELLINGS, "Parameters", "Nested loops", "Two-dimensional indexing"]


def concepts_of(program: Node) -> set[str]:
    return {concept for place in places(program) for concept in _shown_at(place) if concept}


def _shown_at(place: Place) -> list[str | None]:
    label, children = place.node.label, place.node.children
    return [
        _BY_LABEL.get(label),
        "Parameters" if label == "params" and children else None,
        "Nested loops" if label in LOOPS and place.loop else None,
        "Two-dimensional indexing"
        if label == "index" and children and children[0].label == "index"
        else None,
    ]
