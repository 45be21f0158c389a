"""Java, as whole classes, bare methods or bare statements, in the shape of the same Python."""

import re

import tree_sitter
import tree_sitter_java

from recommender.syntax.translator import Syntax, Translator, spelling
from recommender.syntax.tree import Node, chain_of_tests

_OPERATORS = {"&&": "and", "||": "or", "!": "not"}
_WHOLE = frozenset({"int", "long", "short", "byte", "Integer", "Long"})
_MAX_DIMENSIONS = 4
_CONSOLES = ("System.out", "System.err")
_MODULES = frozenset({"Math", "Arrays", "Collections", "Integer", "Double", "String", "List"})
_CREATED = {
    "ArrayList": "list", "LinkedList": "list", "HashMap": "dict", "TreeMap": "dict",
    "HashSet": "set", "TreeSet": "set", "StringBuilder": "str", "File": "open()",
    "FileReader": "open()", "FileWriter": "open()", "PrintWriter": "open()",
}  # fmt: skip
_READS = {"nextInt": "int", "nextLong": "int", "nextDouble": "float", "nextBoolean": "bool"}
_FUNCTIONS = {
    "length": "len", "size": "len", "parseInt": "int", "parseDouble": "float", "valueOf": "str",
    "toString": "str", "nextInt": "randrange", "nextDouble": "random",
}  # fmt: skip
_METHODS = {
    "add": "append", "addAll": "extend", "getOrDefault": "get", "keySet": "keys",
    "entrySet": "items", "indexOf": "find", "trim": "strip", "toLowerCase": "lower",
    "toUpperCase": "upper", "isLetter": "isalpha", "isUpperCase": "isupper",
    "isLowerCase": "islower", "isDigit": "isdigit", "startsWith": "startswith",
    "endsWith": "endswith", "readLine": "readline", "println": "write",
}  # fmt: skip


class Java(Translator):
    title = "Java"
    suffix = ".java"
    grammar = tree_sitter.Language(tree_sitter_java.language())
    leaves = {
        "identifier": "var",
        "decimal_integer_literal": "int",
        "hex_integer_literal": "int",
        "decimal_floating_point_literal": "float",
        "string_literal": "str",
        "character_literal": "str",
        "true": "bool",
        "false": "bool",
        "null_literal": "none",
        "this": "self",
    }
    labels = {
        "array_access": "index",
        "array_initializer": "list",
        "assert_statement": "assert",
        "break_statement": "break",
        "continue_statement": "continue",
        "explicit_constructor_invocation": ".__init__()",
        "lambda_expression": "lambda",
        "return_statement": "return",
        "super": "super()",
        "throw_statement": "raise",
    }
    ignored = frozenset({
        "block_comment", "import_declaration", "line_comment", "modifiers", "package_declaration",
    })  # fmt: skip

    def __init__(self) -> None:
        self.types: dict[str, str] = {}
        self.shells: set[str] = set()  # classes that only hold functions, because Java asks for one

    def program(self, root: Syntax) -> Node:
        classes = [child for child in root.named_children if child.type == "class_declaration"]
        parents = {spelling(each, "superclass").split()[-1] for each in classes if _extends(each)}
        for each in classes:
            is_shell = not (_extends(each) or spelling(each, "name") in parents or _has_state(each))
            self.shells |= {spelling(each, "name")} if is_shell else set()
            for member in _members(each):
                self.types |= {
                    spelling(d, "name"): spelling(member, "type") for d in _declarators(member)
                }
        return super().program(root)

    def on_class_declaration(self, syntax: Syntax) -> Node:
        name, members = spelling(syntax, "name"), _members(syntax)
        if name in self.shells:
            return self.node("block", syntax, *self.each(members))
        own = self.each(member for member in members if not _is_static(member))
        fields = {
            spelling(d, "name") for m in members if not _is_static(m) for d in _declarators(m)
        }
        if starts := [node for node in own if node.label == "assign"]:
            header = starts[0].become("params"), starts[0].become("block", *starts)
            own = [starts[0].become("def", *header, text="__init__"), *own]
        methods = [node for node in own if node.label != "assign"]
        for method in methods:
            _mark_fields(method, fields)
        extends = [self.node("block", syntax).become("extends")] if _extends(syntax) else []
        for marker in extends:
            marker.last_line = marker.first_line
        body = self.node("block", syntax, *methods)
        statics = self.each(filter(_is_static, members))
        return self.node(
            "block", syntax, self.node("class", syntax, *extends, body, text=name), *statics
        )

    def on_method_declaration(self, syntax: Syntax) -> Node:
        name = "__init__" if syntax.type == "constructor_declaration" else spelling(syntax, "name")
        return self.node(
            "def", syntax, self.field(syntax, "parameters"), self.body(syntax), text=name
        )

    on_constructor_declaration = on_method_declaration
    on_constructor_body = on_resource_specification = Translator.block

    def on_formal_parameters(self, syntax: Syntax) -> Node:
        named = [p for p in syntax.named_children if p.type == "formal_parameter"]
        self.types |= {spelling(each, "name"): spelling(each, "type") for each in named}
        return self.node("params", syntax, *[self.field(each, "name") for each in named])

    def on_local_variable_declaration(self, syntax: Syntax) -> Node:
        kind, declared = spelling(syntax, "type"), _declarators(syntax) or [syntax]
        self.types |= {spelling(each, "name"): kind for each in declared}
        is_reader = kind in ("Scanner", "BufferedReader") and "System.in" in spelling(syntax)
        if is_reader or kind in {"Random", *self.shells}:
            return self.node("block", syntax)
        assignments = [
            self.node("assign", each, self.field(each, "name"), self.field(each, "value"))
            for each in declared
            if each.child_by_field_name("value")
        ]
        return self.node("block", syntax, *assignments)

    on_field_declaration = on_resource = on_local_variable_declaration

    def on_assignment_expression(self, syntax: Syntax) -> Node:
        target, value = self.field(syntax, "left"), self.field(syntax, "right")
        if operator := spelling(syntax, "operator").removesuffix("="):
            return self.update(syntax, target, self._operator(operator, target, value), value)
        return self.node("assign", syntax, target, value)

    def on_update_expression(self, syntax: Syntax) -> Node:
        operator = "+" if any(child.type == "++" for child in syntax.children) else "-"
        target = self.on_parenthesized_expression(syntax)
        return self.update(syntax, target, operator, self.node("int", syntax, text="1"))

    def on_if_statement(self, syntax: Syntax) -> Node:
        parts = [self.field(syntax, "condition"), self.body(syntax, "consequence")]
        if other := syntax.child_by_field_name("alternative"):
            parts.append(self.node("else", other, self.body(syntax, "alternative")))
        return self.node("if", syntax, *parts)

    def on_switch_expression(self, syntax: Syntax) -> Node:
        cases: list[tuple[list[Node], Node]] = []
        labels: list[Node] = []  # a case without steps falls through to the next
        for case in _members(syntax):
            parts = self.parts(case)
            labels += [part for part in parts if part.label == "switch_label"]
            if steps := [part for part in parts if part.label != "switch_label"]:
                is_default = not all(label.children for label in labels)
                values = [] if is_default else [v for label in labels for v in label.children]
                cases.append(
                    (values, self.node("block", case, *(s for s in steps if s.label != "break")))
                )
                labels = []
        return chain_of_tests(self.node("if", syntax), self.field(syntax, "condition"), cases)

    def on_while_statement(self, syntax: Syntax) -> Node:
        return self.node("while", syntax, self.field(syntax, "condition"), self.body(syntax))

    on_do_statement = on_while_statement

    def on_enhanced_for_statement(self, syntax: Syntax) -> Node:
        self.types[spelling(syntax, "name")] = spelling(syntax, "type")
        header = self.field(syntax, "name"), self.field(syntax, "value")
        return self.node("for", syntax, *header, self.body(syntax))

    def on_for_statement(self, syntax: Syntax) -> Node:
        starts, tests, steps = (self.fields(syntax, n) for n in ("init", "condition", "update"))
        body = self.body(syntax)
        if len(starts) == len(tests) == len(steps) == 1 and (
            header := _as_range(starts[0], tests[0], steps[0])
        ):
            return self.node("for", syntax, *header, body)
        body.children += steps
        test = tests[0] if tests else Node("bool", [], body.first_line, body.first_line, "true")
        return self.node("block", syntax, *starts, self.node("while", syntax, test, body))

    def on_try_statement(self, syntax: Syntax) -> Node:
        clauses = self.each(c for c in syntax.named_children if c.type.endswith("_clause"))
        steps = *self.fields(syntax, "resources"), *self.fields(syntax, "body")
        return self.node("try", syntax, self.node("block", syntax, *steps), *clauses)

    on_try_with_resources_statement = on_try_statement

    def on_catch_clause(self, syntax: Syntax) -> Node:
        return self.node("catch", syntax, self.body(syntax))

    def on_finally_clause(self, syntax: Syntax) -> Node:
        return self.node("finally", syntax, self.block(syntax))

    def on_binary_expression(self, syntax: Syntax) -> Node:
        left, right = self.field(syntax, "left"), self.field(syntax, "right")
        return self.node(
            self._operator(spelling(syntax, "operator"), left, right), syntax, left, right
        )

    def _operator(self, symbol: str, *operands: Node) -> str:
        if symbol == "/" and all(map(self._is_whole, operands)):
            return "//"
        return _OPERATORS.get(symbol, symbol)

    def _is_whole(self, node: Node) -> bool:
        if node.label in ("+", "-", "*", "%"):
            return all(map(self._is_whole, node.children))
        if node.label == "index" and node.children:
            return self._is_whole(node.children[0])
        declared = node.label == "var" and self.types.get(node.text, "").rstrip("[] ") in _WHOLE
        return declared or node.label in ("int", "//") or (node.label, node.text) == ("call", "len")

    def on_unary_expression(self, syntax: Syntax) -> Node:
        label = {"!": "not", "-": "neg", "+": "pos"}.get(spelling(syntax, "operator"), "~")
        return self.node(label, syntax, self.field(syntax, "operand"))

    def on_ternary_expression(self, syntax: Syntax) -> Node:
        parts = (self.field(syntax, n) for n in ("consequence", "condition", "alternative"))
        return self.node("choose", syntax, *parts)

    def on_cast_expression(self, syntax: Syntax) -> Node:
        label = "int()" if spelling(syntax, "type") in _WHOLE else "cast"
        return self.node(label, syntax, self.field(syntax, "value"))

    def on_array_creation_expression(self, syntax: Syntax) -> Node:
        if syntax.child_by_field_name("value"):
            return self.field(syntax, "value")
        filled = self.node("int", syntax, text="0")
        for size in reversed(self.fields(syntax, "dimensions")[:_MAX_DIMENSIONS]):
            filled = filled.become("*", filled.become("list", filled), *size.children)
        return filled

    def on_object_creation_expression(self, syntax: Syntax) -> Node:
        name = spelling(syntax, "type").split("<")[0]
        arguments = self.parts(syntax.child_by_field_name("arguments"))
        if name in _CREATED:
            return self.node(_CREATED[name], syntax, *arguments)
        return self.node("new", syntax, *arguments, text=name)

    def on_field_access(self, syntax: Syntax) -> Node:
        owner, name = self.field(syntax, "object"), spelling(syntax, "field")
        if owner.label == "self":
            return self.node("field", syntax, text=name)
        if owner.text in _MODULES:
            return self.node("var", syntax, text=name)
        return self.node(
            "call" if name == "length" else "attribute",
            syntax,
            owner,
            text=_FUNCTIONS.get(name, name),
        )

    def on_method_invocation(self, syntax: Syntax) -> Node:
        name, receiver = spelling(syntax, "name"), spelling(syntax, "object")
        arguments, here = self.parts(syntax.child_by_field_name("arguments")), self.node("", syntax)
        created = re.match(r"new (\w+)", receiver)
        kind = created[1] if created else self.types.get(receiver, "")
        if receiver in _CONSOLES:
            return here.become("print()", *arguments)
        if kind == "Scanner" and (name == "close" or name.startswith("next")):
            read = here.become("block" if name == "close" else "input()")
            return here.become(f"{_READS[name]}()", read) if name in _READS else read
        if (receiver, name) == ("String", "format"):
            return here.become("format", *arguments)
        if not receiver or self.shells & {receiver, kind} or (receiver == "this" and self.shells):
            return here.become("call", *arguments, text=name)
        if receiver in _MODULES or kind == "Random":
            return here.become(f"{_FUNCTIONS.get(name, name)}()", *arguments)
        owner = [] if receiver == "Character" else [self.field(syntax, "object")]
        if kind == "StringBuilder" and name == "append" and owner and arguments:
            return self.update(syntax, owner[0], "+", arguments[0])
        return _library_call(here, name, [*owner, *arguments])


def _library_call(here: Node, name: str, operands: list[Node]) -> Node:
    match name, operands:
        case "length" | "size" | "toString", [_]:
            return here.become("call", *operands, text=_FUNCTIONS[name])
        case "charAt" | "get", [_, _]:
            return here.become("index", *operands)
        case "set" | "put", [owner, key, value]:
            return here.become("assign", here.become("index", owner, key), value)
        case "equals" | "equalsIgnoreCase", [_, _]:
            return here.become("==", *operands)
        case "contains" | "containsKey", [owner, item]:
            return here.become("in", item, owner)
        case "substring", _:
            return here.become("slice", *operands)
        case "toCharArray", [text]:
            return text
    return here.become("method" if operands else "call", *operands, text=_METHODS.get(name, name))


def _as_range(start: Node, test: Node, step: Node) -> tuple[Node, Node] | None:
    """The header of a counting loop as `i in range(...)`."""
    match start.children, test.children, step.children:
        case [counter, first], [tested, stop], [_, Node("+" | "-" as sign, [stepped, size])]:
            bounded = test.label in ("<", "<=", ">", ">=")
            if not (bounded and counter.same_as(tested) and counter.same_as(stepped)):
                return None
            if test.label.endswith("=") and stop.text.isdecimal() and len(stop.text) < 20:
                stop = stop.become("int", text=str(int(stop.text) + int(f"{sign}1")))
            elif test.label.endswith("="):
                stop = stop.become(sign, stop, stop.become("int", text="1"))
            size = size.become("neg", size) if sign == "-" else size
            return counter, test.become("range()", first, stop, size)
    return None


def _mark_fields(method: Node, fields: set[str]) -> None:
    """Java lets a method leave out `this`."""
    nodes = list(method.walk())
    fields = fields - {p.text for node in nodes if node.label == "params" for p in node.children}
    for node in nodes:
        if node.label == "var" and node.text in fields:
            node.label = "field"


def _members(syntax: Syntax) -> list[Syntax]:
    body = syntax.child_by_field_name("body")
    return body.named_children if body else []


def _declarators(syntax: Syntax) -> list[Syntax]:
    return syntax.children_by_field_name("declarator")


def _extends(declaration: Syntax) -> bool:
    return bool(spelling(declaration, "superclass"))


def _is_static(member: Syntax) -> bool:
    modifiers = (child for child in member.children if child.type == "modifiers")
    return any(word.type == "static" for each in modifiers for word in each.children)


def _has_state(declaration: Syntax) -> bool:
    stateful = ("field_declaration", "constructor_declaration")
    return any(m.type in stateful and not _is_static(m) for m in _members(declaration))
