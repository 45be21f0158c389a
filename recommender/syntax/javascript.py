"""JavaScript. An object that is written out is a dictionary, unless it has methods."""

import tree_sitter
import tree_sitter_javascript

from recommender.syntax.building import library_call, string
from recommender.syntax.c_family import CFamily, has_modifier
from recommender.syntax.symbols import Callee, Sort
from recommender.syntax.translator import (
    Syntax,
    field_of,
    header_of,
    named_parts,
    span_of,
    spelling,
)
from recommender.syntax.tree import (
    CONSTRUCTOR,
    Assign,
    Attribute,
    Base,
    Block,
    Call,
    Class,
    Collection,
    Command,
    Declaration,
    Effect,
    ForEach,
    Format,
    Function,
    Inert,
    Lambda,
    Name,
    Node,
    Operator,
    Pair,
    Parameters,
    Return,
    Span,
)


class JavaScript(CFamily):
    grammar = tree_sitter.Language(tree_sitter_javascript.language())
    names = "identifier shorthand_property_identifier_pattern private_property_identifier import"
    literals = {Sort.STR: "string regex", Sort.BOOL: "true false", Sort.NONE: "null undefined"}
    collections = {Sort.LIST: "array", Sort.TUPLE: "array_pattern object_pattern"}
    operations = {
        Operator.AWAIT: "await_expression",
        Operator.SPREAD: "spread_element rest_pattern",
        Operator.YIELD: "yield_expression",
    }
    groups = "statement_block class_body class_static_block sequence_expression"
    wrappers = "parenthesized_expression computed_property_name pair_pattern"
    inert = "import_statement empty_statement hash_bang_line debugger_statement decorator"

    # Declarations

    def on_export_statement(self, syntax: Syntax) -> Node:
        exported = field_of(syntax, "declaration", "value")
        return self.translate(exported) if exported else Inert(span_of(syntax))

    def on_expression_statement(self, syntax: Syntax) -> Block:
        """Translate a statement, leaving out "use strict" and `module.exports = { ... }`."""
        steps = [Inert(n.span) if _is_ceremony(n) else n for n in self.parts(syntax)]
        return Block(span_of(syntax), steps)

    def on_lexical_declaration(self, syntax: Syntax) -> Node:
        declarators = named_parts(syntax, "variable_declarator")
        spans = [span_of(each if declarators[1:] else syntax) for each in declarators]
        return Block(span_of(syntax), [*map(self._declaration, spans, declarators)])

    on_variable_declaration = on_lexical_declaration

    def _declaration(self, span: Span, syntax: Syntax) -> Node:
        """A name that is given a function is that function's definition."""
        name = field_of(syntax, "name", "property") or syntax
        is_static = has_modifier(syntax, "static")
        match self.optional(syntax, "value"):
            case Call(name="require", receiver=None):
                return Inert(span)
            case Lambda(parameters=parameters, body=body) if "pattern" not in name.type:
                if not isinstance(body, Block):
                    body = Block(body.span, [Return(body.span, body)])
                return Function(span, body, spelling(name), parameters, is_static=is_static)
            case value:
                return Declaration(span, self._declared(name), value, is_static)

    def on_field_definition(self, syntax: Syntax) -> Node:
        return self._declaration(span_of(syntax), syntax)

    def _declared(self, syntax: Syntax) -> Node:
        target = self.translate(syntax)
        for node in target.walk():
            if isinstance(node, Name):
                node.declared = "let"
        return target

    def on_property_identifier(self, syntax: Syntax) -> Node:
        return Name(span_of(syntax), spelling(syntax))

    def on_assignment_pattern(self, syntax: Syntax) -> Node:
        return self.field(syntax, "left")

    on_object_assignment_pattern = on_assignment_pattern

    def on_function_declaration(self, syntax: Syntax) -> Node:
        name = spelling(syntax, "name")
        return Function(
            span_of(syntax),
            self.body(syntax),
            CONSTRUCTOR if name == "constructor" else name,
            self._parameters(syntax),
            is_static=has_modifier(syntax, "static"),
        )

    on_generator_function_declaration = on_method_definition = on_function_declaration

    def on_arrow_function(self, syntax: Syntax) -> Node:
        return Lambda(span_of(syntax), self._parameters(syntax), self.field(syntax, "body"))

    on_function_expression = on_generator_function = on_arrow_function

    def _parameters(self, owner: Syntax) -> Parameters:
        """Any function takes any number of arguments."""
        listed = field_of(owner, "parameters", "parameter")
        parts = [listed] if listed and listed.type == "identifier" else named_parts(listed)
        plain = [named_parts(part)[0] if part.type == "rest_pattern" else part for part in parts]
        span = span_of(listed) if listed else header_of(owner, owner.child_by_field_name("body"))
        return Parameters(span, [self._declared(part) for part in plain], is_variadic=True)

    def on_class_declaration(self, syntax: Syntax) -> Node:
        bases = [
            Base(span_of(base), spelling(base))
            for clause in named_parts(syntax, "class_heritage")
            for base in named_parts(clause)
        ]
        return Class(span_of(syntax), self.body(syntax), spelling(syntax, "name"), bases)

    on_class = on_class_declaration

    # Statements

    def on_for_in_statement(self, syntax: Syntax) -> Node:
        left = syntax.child_by_field_name("left") or syntax.children[0]
        target = self._declared(left) if spelling(syntax, "kind") else self.translate(left)
        return ForEach(span_of(syntax), self.body(syntax), target, self.field(syntax, "right"))

    # Expressions

    on_number = CFamily.number
    on_member_expression = CFamily.member
    on_augmented_assignment_expression = CFamily.updating

    def on_binary_expression(self, syntax: Syntax) -> Node:
        if spelling(syntax, "operator") != "instanceof":
            return self.binary(syntax)
        tested = self.field(syntax, "left"), self.field(syntax, "right")
        return library_call(span_of(syntax), "isinstance", *tested)

    def on_unary_expression(self, syntax: Syntax) -> Node:
        match spelling(syntax, "operator"):
            case "typeof":
                return library_call(span_of(syntax), "type", self.last_part(syntax))
            case "delete":
                return Command(span_of(syntax), Effect.DELETE, [self.last_part(syntax)])
        return self.unary(syntax)

    def on_call_expression(self, syntax: Syntax) -> Node:
        call = super().on_call_expression(syntax)
        if isinstance(call, Call) and spelling(syntax.children[0]) == "super":
            call.name = CONSTRUCTOR
        return call

    def on_new_expression(self, syntax: Syntax) -> Node:
        name = spelling(syntax, "constructor").rpartition(".")[2]
        return Call(span_of(syntax), name, None, self.arguments(syntax), Callee.CONSTRUCTOR)

    def on_object(self, syntax: Syntax) -> Node:
        span = span_of(syntax)
        if named_parts(syntax, "method_definition"):
            return Class(span, self.block(syntax), "", [], spelled="anonymous")
        return Collection(span, Sort.DICT, self.parts(syntax))

    def on_pair(self, syntax: Syntax) -> Node:
        key = syntax.children[0]
        is_word = key.type == "property_identifier"
        name = string(span_of(key), spelling(key)) if is_word else self.translate(key)
        return Pair(span_of(syntax), name, self.field(syntax, "value"))

    def on_shorthand_property_identifier(self, syntax: Syntax) -> Node:
        span = span_of(syntax)
        name = spelling(syntax)
        return Pair(span, string(span, name), Name(span, name))

    def on_template_string(self, syntax: Syntax) -> Node:
        parts = named_parts(syntax)
        values = [self.last_part(part) for part in parts if part.type == "template_substitution"]
        text = "".join(
            "{}" if part.type == "template_substitution" else spelling(part) for part in parts
        )
        template = string(span_of(syntax), text)
        return Format(template.span, template, values) if values else template


def _is_ceremony(statement: Node) -> bool:
    match statement:
        case Assign(target=Attribute(owner=Name(name="module")), value=Name() | Collection()):
            return True
    return statement.is_literal(Sort.STR)
