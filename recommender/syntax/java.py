"""Java, as whole classes, bare members or bare statements."""

from collections.abc import Sequence

import tree_sitter
import tree_sitter_java

from recommender.syntax import lowering
from recommender.syntax.building import MOST_DIMENSIONS, library_call, zeros
from recommender.syntax.c_family import CFamily, has_modifier
from recommender.syntax.source import too_deep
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
    IMPLIED,
    Assign,
    Attribute,
    Base,
    Block,
    Call,
    Class,
    Declaration,
    ForEach,
    Function,
    Lambda,
    Name,
    Node,
    Operator,
    Parameters,
    Program,
    This,
    With,
)

_MOST_ANGLES = 2_000


class Java(CFamily):
    frame = "class _ {"  # the grammar takes a constructor only inside a class
    grammar = tree_sitter.Language(tree_sitter_java.language())
    names = "identifier type_identifier scoped_identifier class_literal method_reference"
    literals = {
        Sort.INT: "decimal_integer_literal hex_integer_literal octal_integer_literal "
        "binary_integer_literal",
        Sort.FLOAT: "decimal_floating_point_literal hex_floating_point_literal",
        Sort.STR: "string_literal character_literal",
        Sort.BOOL: "true false",
        Sort.NONE: "null_literal",
    }
    collections = {Sort.LIST: "array_initializer"}
    groups = (
        "block class_body interface_body enum_body enum_body_declarations constructor_body "
        "resource_specification static_initializer yield_statement"
    )
    wrappers = "parenthesized_expression dimensions_expr guard"
    inert = "import_declaration package_declaration module_declaration annotation_type_declaration"

    def prepare(self, code: str) -> str:
        # Each `<` may open a generic type, and the parser keeps both readings of them all.
        if any(statement.count("<") > _MOST_ANGLES for statement in code.split(";")):
            raise too_deep()
        return code

    def program(self, root: Syntax) -> Program:
        program = super().program(root)
        classes = [node for node in program.body.statements if isinstance(node, Class)]
        parents = {base.name for each in classes for base in each.bases}
        for each in classes:
            each.is_namespace = each.name not in parents and _only_holds_functions(each)
        return program

    # Declarations

    def on_class_declaration(self, syntax: Syntax) -> Node:
        bases = [
            Base(span_of(base), _plain_name(spelling(base)))
            for clause in named_parts(
                syntax, "superclass", "super_interfaces", "extends_interfaces"
            )
            for listed in named_parts(clause)
            for base in (named_parts(listed) if listed.type == "type_list" else [listed])
        ]
        body = self.body(syntax)
        kind = syntax.type.removesuffix("_declaration")
        if kind == "record":
            body.statements[:0] = _record_members(self._parameters(syntax))
        return Class(span_of(syntax), body, spelling(syntax, "name"), bases, spelled=kind)

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration

    def on_enum_constant(self, syntax: Syntax) -> Node:
        span = span_of(syntax)
        name = Name(span, spelling(syntax, "name"), "var")
        arguments = [*self.arguments(syntax), *self._anonymous_class(syntax, "")]
        value = Call(span, "", None, arguments, Callee.CONSTRUCTOR) if arguments else None
        return Declaration(span, name, value, is_static=True)

    def on_method_declaration(self, syntax: Syntax) -> Node:
        name = CONSTRUCTOR if "constructor" in syntax.type else spelling(syntax, "name")
        return Function(
            span_of(syntax),
            self.body(syntax),
            name,
            self._parameters(syntax),
            returns=spelling(syntax, "type"),
            is_static=has_modifier(syntax, "static"),
        )

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration

    def _parameters(self, owner: Syntax) -> Parameters:
        listed = owner.child_by_field_name("parameters")
        names: list[Node] = []
        is_variadic = False
        for part in [listed] if listed and listed.type == "identifier" else named_parts(listed):
            if part.type == "spread_parameter":
                *_, kind, variable = named_parts(part)
                names.append(Name(span_of(variable), spelling(variable), f"{spelling(kind)}[]"))
                is_variadic = True
            else:
                names.append(_variable(part, spelling(part, "type")))
        span = span_of(listed) if listed else header_of(owner, owner.child_by_field_name("body"))
        return Parameters(span, names, len(names) - is_variadic, is_variadic)

    def on_local_variable_declaration(self, syntax: Syntax) -> Node:
        kind = spelling(syntax, "type")
        declarators = syntax.children_by_field_name("declarator")
        is_static = syntax.type == "constant_declaration" or has_modifier(syntax, "static")
        declarations: list[Node] = [
            Declaration(
                span_of(each if declarators[1:] else syntax),
                _variable(each, kind),
                self.optional(each, "value"),
                is_static,
            )
            for each in declarators or [syntax]
        ]
        return Block(span_of(syntax), declarations)

    on_field_declaration = on_constant_declaration = on_resource = on_local_variable_declaration

    # Statements

    def on_enhanced_for_statement(self, syntax: Syntax) -> Node:
        target = _variable(syntax, spelling(syntax, "type"))
        return ForEach(span_of(syntax), self.body(syntax), target, self.field(syntax, "value"))

    on_switch_expression = CFamily.on_switch_statement
    on_try_with_resources_statement = CFamily.on_try_statement

    def case(self, syntax: Syntax, subject: Node) -> tuple[Sequence[Node | None], list[Node]]:
        tests = []
        for label in named_parts(syntax, "switch_label"):
            patterns = named_parts(label, "pattern")
            guards = named_parts(label, "guard")
            values = self.each(part for part in named_parts(label) if part not in patterns + guards)
            checks = [
                library_call(span_of(each), "isinstance", subject.duplicate(span_of(each)))
                for each in patterns
            ]
            guard = lowering.joined(Operator.AND, [*checks, *self.each(guards)])
            tests.append(lowering.case_test(subject, values, guard))
        return tests, self.each(part for part in named_parts(syntax) if part.type != "switch_label")

    def on_synchronized_statement(self, syntax: Syntax) -> Node:
        lock = self.each(named_parts(syntax, "parenthesized_expression"))
        return With(span_of(syntax), self.body(syntax), lock, spelled="synchronized")

    def on_explicit_constructor_invocation(self, syntax: Syntax) -> Node:
        receiver = self.field(syntax, "constructor")
        return Call(span_of(syntax), CONSTRUCTOR, receiver, self.arguments(syntax))

    # Expressions

    on_field_access = CFamily.member
    on_array_access = CFamily.on_subscript_expression

    def on_method_invocation(self, syntax: Syntax) -> Node:
        receiver = self.optional(syntax, "object")
        return Call(span_of(syntax), spelling(syntax, "name"), receiver, self.arguments(syntax))

    def on_object_creation_expression(self, syntax: Syntax) -> Node:
        span = span_of(syntax)
        name = _plain_name(spelling(syntax, "type"))
        arguments = [*self.arguments(syntax), *self._anonymous_class(syntax, name)]
        return Call(span, name, None, arguments, Callee.CONSTRUCTOR)

    def _anonymous_class(self, syntax: Syntax, base: str) -> list[Node]:
        bodies = [self.block(body) for body in named_parts(syntax, "class_body")]
        bases = [Base(span_of(field_of(syntax, "type", "name") or syntax), base)]
        return [Class(span_of(syntax), body, "", bases, spelled="anonymous") for body in bodies]

    def on_array_creation_expression(self, syntax: Syntax) -> Node:
        if written_out := self.optional(syntax, "value"):
            return written_out
        span = span_of(syntax)
        sizes = self.each(named_parts(syntax, "dimensions_expr"))
        return zeros(span, reversed(sizes[:MOST_DIMENSIONS]))

    def on_instanceof_expression(self, syntax: Syntax) -> Node:
        kind = field_of(syntax, "right", "pattern") or syntax
        tested = self.field(syntax, "left"), Name(span_of(kind), _plain_name(spelling(kind)))
        return library_call(span_of(syntax), "isinstance", *tested)

    def on_lambda_expression(self, syntax: Syntax) -> Node:
        return Lambda(span_of(syntax), self._parameters(syntax), self.field(syntax, "body"))


def _variable(syntax: Syntax, kind: str) -> Name:
    name = syntax.child_by_field_name("name") or syntax
    return Name(span_of(name), spelling(name), (kind or "var") + spelling(syntax, "dimensions"))


def _plain_name(kind: str) -> str:
    return kind.partition("<")[0].rpartition(".")[2].strip()


def _record_members(components: Parameters) -> list[Node]:
    """The fields and the constructor that a record stands for."""
    span = components.span
    fields: list[Node] = [Declaration(n.span, n.duplicate(), None) for n in components.names]
    steps: list[Node] = [
        Assign(n.span, Attribute(n.span, This(n.span), n.word), Name(n.span, n.word))
        for n in components.names
    ]
    return [*fields, Function(span, Block(span, steps), CONSTRUCTOR, components, spelled=IMPLIED)]


def _only_holds_functions(definition: Class) -> bool:
    def is_state(member: Node) -> bool:
        if isinstance(member, Declaration):
            return not member.is_static
        return isinstance(member, Function) and member.name == CONSTRUCTOR

    is_plain = definition.spelled == "class" and not definition.bases
    return is_plain and not any(map(is_state, definition.body.statements))
