"""C++, as far as it goes beyond C. A header and its source file are read as one text."""

import re

import tree_sitter
import tree_sitter_cpp

from recommender.syntax.building import filled_list, integer
from recommender.syntax.c import C, Declarator, declarator_of
from recommender.syntax.c_family import has_modifier
from recommender.syntax.symbols import Callee, Sort
from recommender.syntax.translator import Syntax, header_of, named_parts, span_of, spelling
from recommender.syntax.tree import (
    CONSTRUCTOR,
    IMPLIED,
    Assign,
    Attribute,
    Block,
    Call,
    Cast,
    Class,
    Collection,
    Compound,
    Declaration,
    ForEach,
    Function,
    Inert,
    Lambda,
    Name,
    Node,
    Program,
    Span,
    This,
)

# The grammar does not know `p->operator*()`.
_OPERATOR_CALL = re.compile(r"(?<=->)operator[-+*/<>=!]+(?=\()")
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_MAKERS = ("make_unique", "make_shared")


class Cpp(C):
    grammar = tree_sitter.Language(tree_sitter_cpp.language())
    names = f"{C.names} namespace_identifier operator_name destructor_name sized_type_specifier"
    wrappers = f"{C.wrappers} condition_clause subscript_argument_list dependent_name"
    groups = f"{C.groups} init_statement field_initializer_list"
    inert = (
        f"{C.inert} using_declaration alias_declaration namespace_alias_definition "
        "access_specifier static_assert_declaration friend_declaration template_instantiation "
        "concept_definition"
    )

    def prepare(self, code: str) -> str:
        return _OPERATOR_CALL.sub(lambda found: "_" * len(found[0]), super().prepare(code))

    def program(self, root: Syntax) -> Program:
        """A member that is defined as `Class::name` joins its class."""
        program = super().program(root)
        statements = program.body.statements
        classes: dict[str, Compound] = {n.name: n for n in statements if isinstance(n, Class)}
        program.body.statements = []
        for node in statements:
            if not (isinstance(node, Function) and "::" in node.name):
                program.body.statements.append(node)
                continue
            *_, owner, node.name = (part.strip() for part in node.name.split("::"))
            owner = owner.partition("<")[0]
            if owner not in classes and node.name == owner:  # its header is not at hand
                classes[owner] = Class(node.span, Block(node.span, []), owner, [], spelled=IMPLIED)
                program.body.statements.append(classes[owner])
            if node.name == owner:
                node.name = CONSTRUCTOR
            classes.get(owner, program).body.statements.append(node)
        return program

    # Declarations

    def on_namespace_definition(self, syntax: Syntax) -> Node:
        """Translate a namespace or a template as what is in it."""
        inner = next(reversed(named_parts(syntax)), None)
        return Block(
            span_of(syntax),
            [Inert(header_of(syntax, inner)), *self.as_block(inner, syntax).statements],
        )

    on_template_declaration = on_linkage_specification = on_namespace_definition

    def on_struct_specifier(self, syntax: Syntax) -> Node:
        definition = super().on_struct_specifier(syntax)
        if isinstance(definition, Class):
            for member in definition.body.statements:
                if isinstance(member, Function) and member.name == definition.name:
                    member.name = CONSTRUCTOR
        return definition

    on_class_specifier = on_struct_specifier

    def on_function_definition(self, syntax: Syntax) -> Node:
        function = super().on_function_definition(syntax)
        if not syntax.child_by_field_name("body"):
            return Inert(function.span)  # `= default`
        if isinstance(function, Function):
            function.body.statements[:0] = self.each(named_parts(syntax, "field_initializer_list"))
            function.is_static = has_modifier(syntax, "static")
        return function

    def on_field_initializer(self, syntax: Syntax) -> Node:
        """`size(n)` before a constructor's body as `this->size = n`."""
        span, (name, *_, given) = span_of(syntax), [syntax.children[0], *named_parts(syntax)]
        values = self.parts(given)
        value = values[0] if len(values) == 1 else Collection(span, Sort.LIST, values)
        return Assign(span, Attribute(span_of(name), This(span_of(name)), spelling(name)), value)

    def variable(self, span: Span, declaration: Syntax, syntax: Syntax) -> Node:
        """`vector<int> copy(source)` in a function looks like a prototype, and seldom is one."""
        declarator = declarator_of(syntax)
        parts = named_parts(declarator.parameters)
        is_local = declaration.parent and declaration.parent.type == "compound_statement"
        if not (is_local and parts):
            return super().variable(span, declaration, syntax)
        kind = spelling(declaration, "type")
        arguments: list[Node] = [Name(span_of(part), spelling(part)) for part in parts]
        value = Call(span, kind, None, arguments, Callee.CONSTRUCTOR)
        return Declaration(span, self.declared(declarator, kind), value)

    def declared(self, declarator: Declarator, kind: str) -> Node:
        if declarator.name.type != "structured_binding_declarator":
            return super().declared(declarator, kind)
        parts = named_parts(declarator.name)
        names: list[Node] = [Name(span_of(part), spelling(part), "auto") for part in parts]
        return Collection(span_of(declarator.name), Sort.TUPLE, names)

    def first_value(self, syntax: Syntax, declaration: Syntax) -> Node:
        if syntax.type != "argument_list":
            return self.translate(syntax)
        kind = spelling(declaration, "type")
        return Call(span_of(syntax), kind, None, self.parts(syntax), Callee.CONSTRUCTOR)

    # Statements and expressions

    def on_for_range_loop(self, syntax: Syntax) -> Node:
        declarator = declarator_of(syntax.child_by_field_name("declarator") or syntax)
        target = self.declared(declarator, spelling(syntax, "type"))
        return ForEach(span_of(syntax), self.body(syntax), target, self.field(syntax, "right"))

    def on_qualified_identifier(self, syntax: Syntax) -> Node:
        """`std::max<int>` as `max`."""
        name = spelling(syntax)
        while syntax.type in ("qualified_identifier", "template_function", "template_type"):
            if not (inner := syntax.child_by_field_name("name")):
                break
            syntax = inner
        if name.startswith(("std::numeric_limits", "numeric_limits")):
            return Name(span_of(syntax), "numeric_limits")
        return Name(span_of(syntax), spelling(syntax))

    on_template_function = on_template_type = on_qualified_identifier

    def on_call_expression(self, syntax: Syntax) -> Node:
        call = super().on_call_expression(syntax)
        if not isinstance(call, Call) or call.name not in (*_CASTS, *_MAKERS):
            return call
        kind = spelling(syntax, "function").partition("<")[2].removesuffix(">")
        if call.name in _MAKERS:
            return Call(call.span, kind, None, call.arguments, Callee.CONSTRUCTOR, spelled="new")
        return Cast(call.span, kind, call.arguments[0]) if call.arguments else call

    def on_new_expression(self, syntax: Syntax) -> Node:
        span = span_of(syntax)
        if array := syntax.child_by_field_name("declarator"):
            return filled_list(span, integer(span, 0), self.field(array, "length"), spelled="new")
        kind = spelling(syntax, "type")
        return Call(span, kind, None, self.arguments(syntax), Callee.CONSTRUCTOR, spelled="new")

    def on_lambda_expression(self, syntax: Syntax) -> Node:
        declarator = syntax.child_by_field_name("declarator")
        body = syntax.child_by_field_name("body")
        listed = declarator.child_by_field_name("parameters") if declarator else None
        parameters = self.parameters(listed, header_of(syntax, body))
        return Lambda(span_of(syntax), parameters, self.body(syntax))
