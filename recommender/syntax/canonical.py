"""One form for code that means the same, whichever way and in whichever language it was written."""

from collections import Counter

from recommender.syntax.tree import COMPARISONS, CONNECTIVES, LITERALS, NUMBERS, Node

_MIRRORED = {">": "<", ">=": "<="}
_EMPTY_COLLECTIONS = {"list()": "list", "dict()": "dict", "set()": "set"}
_TESTS = COMPARISONS | CONNECTIVES | {"in"}


def canonicalise(program: Node) -> Node:
    program = _rewrite(program)
    _inline_main(program)
    _merge_input_steps(program)
    return program


def _rewrite(node: Node) -> Node:
    node.children = [_rewrite(child) for child in node.children]
    match node.label, node.children:
        case ">" | ">=", [left, right]:
            return node.become(_MIRRORED[node.label], right, left)
        case "==", [value, Node(label="bool") as truth]:
            return value if _is_true(truth) else node.become("not", value)
        case "not", [Node(label="==") as test]:
            return node.become("!=", *test.children)
        case "and" | "or", operands:
            flat = [o for n in operands for o in (n.children if n.label == node.label else [n])]
            return node.become(node.label, *flat)
        case "neg", [number] if number.label in NUMBERS:
            return node.become(number.label, text=f"-{number.text}")
        case "cast", [value]:
            return value
        case "pow()", [base, exponent]:
            return node.become("**", base, exponent)
        case "**", [base, Node(label="float", text="0.5")]:
            return node.become("sqrt()", base)
        case "range()", [stop]:
            return node.become("range()", stop.become("int", text="0"), stop)
        case "range()", [start, stop, Node(label="int", text="1")]:
            return node.become("range()", start, stop)
        case label, [] if label in _EMPTY_COLLECTIONS:
            return node.become(_EMPTY_COLLECTIONS[label])
        case ".format()", [Node(label="str"), *_]:
            return node.become("format", *node.children)
        case "input()", _:
            return node.become("input()")
        case "print()", arguments:
            return _plain_print(node, arguments)
        case "if", _:
            return _plain_if(node)
    return node


def _is_true(literal: Node) -> bool:
    return literal.text.lower() == "true"


def _plain_print(node: Node, arguments: list[Node]) -> Node:
    """Only the values shown matter, and not how they are glued to the words around them."""
    pieces = [piece for argument in arguments for piece in _pieces(argument)]
    values = [piece for piece in pieces if piece.label != "str"]
    words = "".join(piece.text for piece in pieces if piece.label == "str")
    return node.become("print()", *(values or [node.become("str", text=words)]))


def _pieces(node: Node) -> list[Node]:
    if node.label == "keyword":
        return []
    if node.label in ("format", "str()") or (node.label == "+" and _is_text(node)):
        return [piece for child in node.children for piece in _pieces(child)]
    return [node]


def _is_text(node: Node) -> bool:
    if node.label == "+":
        return any(_is_text(child) for child in node.children)
    return node.label in ("str", "str()", "format")


def _plain_if(node: Node) -> Node:
    match node.children[-1]:
        case Node(label="else", body=[Node(label="if", children=[test, then, *rest]) as inner]):
            branch = Node("elif", [test, then], inner.first_line, then.last_line)
            node.children[-1:] = [branch, *rest]
    match node.children:
        case [test, Node(children=[yes]), Node(label="else", body=[no])] if test.label in _TESTS:
            if _yields(yes, truth=True) and _yields(no, truth=False) and yes.label == no.label:
                targets = yes.children[:-1]
                if all(a.same_as(b) for a, b in zip(targets, no.children, strict=False)):
                    return node.become(yes.label, *targets, test)
    return node


def _yields(statement: Node, *, truth: bool) -> bool:
    match statement.label, statement.children:
        case "assign" | "return", [*_, Node(label="bool") as value]:
            return _is_true(value) == truth
    return False


def _inline_main(program: Node) -> None:
    """A script is the same with or without `def main()` and its guard."""
    statements: list[Node] = []
    for statement in program.body:
        guard = statement.label == "if" and any(
            node.text == "__name__" for node in statement.children[0].walk()
        )
        main = statement.label == "def" and statement.text == "main"
        statements.extend(statement.body if guard or main else [statement])
    program.body[:] = [s for s in statements if (s.label, s.text) != ("call", "main")]


def _merge_input_steps(program: Node) -> None:
    """Prompting, reading and converting are one step, on one line or on three."""
    uses = Counter(node.text for node in program.walk() if node.label == "var")
    blocks = [node for node in program.walk() if node.label == "block"]
    conversions = Counter(
        name
        for block in blocks
        for earlier, later in zip(block.children, block.children[1:], strict=False)
        if (name := _converted_at_once(earlier, later))
    )
    for block in blocks:
        merged: list[Node] = []
        for statement in block.children:
            name = _converted_at_once(merged[-1], statement) if merged else None
            if name and uses[name] == 2 * conversions[name]:
                statement.children[1].children = [merged.pop().children[1]]
            if merged and _is_prompt(merged[-1]) and _is_read(statement):
                merged.pop()
            merged.append(statement)
        block.children = merged


def _converted_at_once(earlier: Node, later: Node) -> str | None:
    """The name of `text` in `text = input()` followed by `n = int(text)`."""
    match earlier.children, later.children:
        case [Node(label="var") as raw, Node(label="input()")], [_, Node(children=[argument])]:
            if earlier.label == later.label == "assign" and argument.same_as(raw):
                return raw.text
    return None


def _is_prompt(statement: Node) -> bool:
    return statement.label == "print()" and all(c.label in LITERALS for c in statement.children)


def _is_read(statement: Node) -> bool:
    return statement.label == "assign" and statement.has("input()")
