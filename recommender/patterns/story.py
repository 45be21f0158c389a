"""The words that an author chose: everything that normalisation takes away."""

import re

from recommender.syntax.tree import NUMBERS, Node

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


def words(text: str) -> list[str]:
    """`maxValue`, `max_value` and `Max value` give the same two."""
    return [word.lower() for word in _WORD.findall(text)]


def names_in(program: Node) -> list[str]:
    named = (node for node in program.walk() if node.text and node.label not in ("str", "bool"))
    return [word for node in named if node.label not in NUMBERS for word in words(node.text)]


def literals_in(program: Node) -> list[str]:
    """Numbers and short strings as they stand, and the words of longer strings."""
    found = []
    for node in program.walk():
        if node.label in NUMBERS or (node.label == "str" and len(node.text) <= 3):
            found.append(node.text)
        elif node.label == "str":
            found.extend(words(node.text))
    return found
