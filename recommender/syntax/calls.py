"""Tell a program's own functions, whose names are story, from a library's, whose names are not."""

from recommender.syntax.tree import Node


def resolve_calls(program: Node) -> None:
    """Relabel calls as `new`, `recurse` or the library's `name()`; the rest stay as they are."""
    nodes = list(program.walk())
    classes = {node.text for node in nodes if node.label == "class"}
    functions = {node.text for node in nodes if node.label == "def"}
    parameters = {p.text for node in nodes if node.label == "params" for p in node.children}
    variables = {n.children[0].text for n in nodes if n.label == "assign" and n.children}
    methods = {member.text for node in nodes if node.label == "class" for member in node.body}
    callables = functions | parameters | variables | {""}

    for function in nodes:
        if function.label == "def":
            for node in function.walk():
                on_self = node.label == "method" and node.children[0].label == "self"
                if (node.label == "call" or on_self) and node.text == function.text:
                    node.label = "recurse"
    for node in nodes:
        if node.label == "call" and node.text in classes:
            node.label = "new"
        elif node.label == "call" and node.text not in callables:
            node.label, node.text = f"{node.text}()", ""
        elif node.label == "method" and node.text not in methods:
            node.label, node.text = f".{node.text}()", ""
