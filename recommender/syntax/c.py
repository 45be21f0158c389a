"""C, read as it is written: the preprocessor is not run, and both sides of an `#if` count."""

import re
from typing import NamedTuple

import tree_sitter
import tree_sitter_c

from recommender.syntax.building import MOST_DIMENSIONS, string, zeros
from recommender.syntax.c_dialects import plainer
from recommender.syntax.c_family import CFamily, has_modifier
from recommender.syntax.symbols import Sort
from recommender.syntax.translator import (
    Syntax,
    Translator,
    field_of,
    header_of,
    named_parts,
    span_of,
    spelling,
)
from recommender.syntax.tree import (
    Base,
    Block,
    Class,
    Declaration,
    Function,
    Inert,
    Keyword,
    Literal,
    Name,
    Node,
    Operation,
    Operator,
    Parameters,
    Span,
)

# `FOR_EACH(item, list) {`, indented as a statement is.
_LOOP_MACRO = re.compile(r"^([ \t]+)[A-Z][A-Z0-9]*_[A-Z0-9_]+(?= ?\(.*\) ?\{$)", re.MULTILINE)
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define (\w+)(.*)", re.MULTILINE)
_WORD = re.compile(r"^[ \t]*#.*|\w+", re.MULTILINE)
_TYPES_WITH_BODIES = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")


class Declarator(NamedTuple):
    """What C spreads around a name: `*`, `[10]`, a list of parameters, a first value."""

    name: Syntax
    suffix: str  # of the type
    sizes: list[Syntax]
    parameters: Syntax | None
    value: Syntax | None


def declarator_of(syntax: Syntax) -> Declarator:
    suffix = ""
    sizes = []
    parameters = None
    value = syntax.child_by_field_name("value")
    while syntax.type.endswith("declarator") and syntax.type != "structured_binding_declarator":
        if "pointer" in syntax.type:
            suffix, parameters = f"{suffix}*", None  # a pointer to a function is a variable
        elif "array" in syntax.type:
            suffix += "[]"
            sizes += syntax.children_by_field_name("size")
        elif "function" in syntax.type:
            parameters = syntax.child_by_field_name("parameters")
        inner = syntax.child_by_field_name("declarator")
        if not inner and syntax.type in ("parenthesized_declarator", "reference_declarator"):
            inner = next(iter(named_parts(syntax)), None)
        if not inner:
            break
        syntax = inner
    return Declarator(syntax, suffix, sizes, parameters, value)


class C(CFamily):
    frame = "{"  # the grammar takes some statements only inside a block
    grammar = tree_sitter.Language(tree_sitter_c.language())
    names = "identifier field_identifier type_identifier primitive_type type_descriptor"
    literals = {
        Sort.STR: "string_literal char_literal raw_string_literal",
        Sort.BOOL: "true false",
        Sort.NONE: "null",
    }
    collections = {Sort.LIST: "initializer_list"}
    groups = "compound_statement field_declaration_list enumerator_list declaration_list"
    wrappers = "parenthesized_expression attributed_statement extension_expression"
    inert = "preproc_include preproc_call preproc_function_def"

    # The preprocessor

    def prepare(self, code: str) -> str:
        """Take out macros that stand for a piece of syntax, which defeat the parser."""
        code = _LOOP_MACRO.sub(r"\1while", code)
        definitions = _DEFINITION.findall(code)
        if empty := {name for name, text in definitions if not text.strip()}:
            return _WORD.sub(lambda word: "" if word[0] in empty else word[0], code)
        return code

    def read(self, code: str, may_give_up: bool = False) -> Syntax:
        root = super().read(code, may_give_up)
        if not root.has_error or (rewritten := plainer(code)) == code:
            return root
        as_written = self.source
        if not (plain_root := super().read(rewritten, may_give_up)).has_error:
            return plain_root
        self.source = as_written
        return root

    def on_preproc_def(self, syntax: Syntax) -> Node:
        """`#define N 10` is a constant."""
        span = span_of(syntax)
        value = syntax.child_by_field_name("value")
        if not value:
            return Inert(span)
        text = spelling(value).partition("/")[0].strip()
        constant: Node = Name(span_of(value), text)
        if text.replace(".", "", 1).lstrip("-").isdecimal():
            constant = self.number_in(span_of(value), text)
        elif text.startswith(("'", '"')):
            constant = string(span_of(value), text[1:-1])
        return Declaration(span, Name(span, spelling(syntax, "name"), "auto"), constant)

    def on_preproc_if(self, syntax: Syntax) -> Node:
        condition = field_of(syntax, "name", "condition")
        span = span_of(syntax)
        header = span._replace(
            last_line=span_of(condition).last_line if condition else span.first_line
        )
        parts = self.each(part for part in syntax.named_children if part != condition)
        return Block(span, [Inert(header), *parts])

    on_preproc_ifdef = on_preproc_elif = on_preproc_elifdef = on_preproc_else = on_preproc_if

    # Declarations

    def on_declaration(self, syntax: Syntax) -> Node:
        kind = syntax.child_by_field_name("type")
        span = span_of(syntax)
        defined = self.each([kind]) if kind and _has_body(kind) else []
        declarators = syntax.children_by_field_name("declarator")
        for each in declarators:
            is_alone = len(declarators) == 1 and not defined
            defined.append(self.variable(span if is_alone else span_of(each), syntax, each))
        return Block(span, defined or [Inert(span)])

    on_field_declaration = on_declaration

    def variable(self, span: Span, declaration: Syntax, syntax: Syntax) -> Node:
        declarator = declarator_of(syntax)
        if declarator.parameters:
            return Inert(span)  # a prototype
        target = self.declared(declarator, _type_name(declaration))
        value: Node | None = None
        if given := declarator.value or _default_after(syntax):
            value = self.first_value(given, declaration)
        elif declarator.sizes:
            value = zeros(span, self.each(declarator.sizes[:MOST_DIMENSIONS]))
        return Declaration(span, target, value, has_modifier(declaration, "static"))

    def declared(self, declarator: Declarator, kind: str) -> Node:
        return Name(span_of(declarator.name), spelling(declarator.name), kind + declarator.suffix)

    def first_value(self, syntax: Syntax, declaration: Syntax) -> Node:
        return self.translate(syntax)

    def on_type_definition(self, syntax: Syntax) -> Node:
        """`typedef struct { ... } Name` defines a class of that name."""
        kind = syntax.child_by_field_name("type")
        alias = syntax.child_by_field_name("declarator")
        if not (kind and alias and _has_body(kind)):
            return Inert(span_of(syntax))
        definition = self.translate(kind)
        if isinstance(definition, Class):
            definition.aliases = (definition.name,)
            definition.name = spelling(declarator_of(alias).name)
        return Block(span_of(syntax), [definition, Inert(span_of(alias))])

    def on_struct_specifier(self, syntax: Syntax) -> Node:
        if not _has_body(syntax):
            return Inert(span_of(syntax))
        bases = [
            Base(span_of(base), spelling(base).partition("<")[0].rpartition("::")[2])
            for clause in named_parts(syntax, "base_class_clause")
            for base in named_parts(clause)
            if base.type != "access_specifier"
        ]
        name = spelling(syntax, "name")
        kind = syntax.type.removesuffix("_specifier")
        return Class(span_of(syntax), self.body(syntax), name, bases, spelled=kind)

    on_union_specifier = on_struct_specifier

    def on_enum_specifier(self, syntax: Syntax) -> Node:
        return Inert(span_of(syntax))

    def on_function_definition(self, syntax: Syntax) -> Node:
        declarator = declarator_of(syntax.child_by_field_name("declarator") or syntax)
        body = syntax.child_by_field_name("body")
        return Function(
            span_of(syntax),
            self.body(syntax),
            spelling(declarator.name),
            self.parameters(declarator.parameters, header_of(syntax, body)),
            returns=_type_name(syntax) + declarator.suffix,
        )

    def parameters(self, listed: Syntax | None, otherwise: Span) -> Parameters:
        parameters = Parameters(span_of(listed) if listed else otherwise, [])
        for part in named_parts(listed):
            if "variadic" in part.type:
                parameters.is_variadic = True
            elif spelling(part) != "void":
                declarator = declarator_of(part.child_by_field_name("declarator") or part)
                parameters.names.append(self.declared(declarator, _type_name(part)))
                parameters.required += not part.child_by_field_name("default_value")
        return parameters

    # Expressions

    on_number_literal = CFamily.number
    on_pointer_expression = Translator.unary
    on_field_expression = CFamily.member
    on_conditional_expression = CFamily.on_ternary_expression
    on_comma_expression = Translator.block

    def on_concatenated_string(self, syntax: Syntax) -> Node:
        pieces = (part.text for part in self.parts(syntax) if isinstance(part, Literal))
        return string(span_of(syntax), "".join(pieces))

    on_compound_literal_expression = CFamily.on_cast_expression

    def on_sizeof_expression(self, syntax: Syntax) -> Node:
        return Operation(span_of(syntax), Operator.SIZE_OF, [self.last_part(syntax)])

    def on_initializer_pair(self, syntax: Syntax) -> Node:
        name = spelling(syntax, "designator").lstrip(".")
        return Keyword(span_of(syntax), name, self.field(syntax, "value"))


def _has_body(kind: Syntax) -> bool:
    return kind.type in _TYPES_WITH_BODIES and kind.child_by_field_name("body") is not None


def _type_name(declaration: Syntax) -> str:
    kind = declaration.child_by_field_name("type")
    return (spelling(kind, "name") if kind and _has_body(kind) else spelling(kind)) or "auto"


def _default_after(declarator: Syntax) -> Syntax | None:
    """A member's first value.

    A member's first value stands beside its declarator, and not inside it.
    """
    following = declarator.next_sibling
    if following and following.type == "=":
        following = following.next_sibling
    elif following and following.type != "initializer_list":
        return None
    return following
