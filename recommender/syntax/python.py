"""Python 2 and 3."""

from itertools import pairwise

import tree_sitter
import tree_sitter_python

from recommender.syntax import lowering, python_source
from recommender.syntax.building import MOST_DIMENSIONS, library_call, operation, string
from recommender.syntax.symbols import Sort
from recommender.syntax.translator import (
    Syntax,
    Translator,
    named_parts,
    span_of,
    spelling,
)
from recommender.syntax.tree import (
    Assign,
    Attribute,
    Base,
    Block,
    Call,
    Catch,
    Class,
    Collection,
    Comprehension,
    Conditional,
    Declaration,
    Effect,
    Else,
    ElseIf,
    Finally,
    ForEach,
    Format,
    Function,
    Generator,
    If,
    Import,
    Index,
    Inert,
    Keyword,
    Lambda,
    Name,
    Node,
    Omitted,
    Operation,
    Operator,
    Outer,
    Pair,
    Parameters,
    Slice,
    This,
    Try,
    While,
    With,
)

_COMPARISONS = {"<>": "!=", "is": "==", "is not": "!=", "not in": "in"}
_BUILT = {"set_comprehension": Sort.SET, "dictionary_comprehension": Sort.DICT}
_SPLATS = ("list_splat_pattern", "dictionary_splat_pattern")


class Python(Translator):
    grammar = tree_sitter.Language(tree_sitter_python.language())
    literals = {
        Sort.INT: "integer",
        Sort.FLOAT: "float",
        Sort.BOOL: "true false",
        Sort.NONE: "none",
    }
    collections = {
        Sort.LIST: "list",
        Sort.TUPLE: "tuple expression_list pattern_list tuple_pattern list_pattern",
        Sort.SET: "set",
        Sort.DICT: "dictionary",
    }
    commands = {
        Effect.ASSERT: "assert_statement",
        Effect.BREAK: "break_statement",
        Effect.CONTINUE: "continue_statement",
        Effect.DELETE: "delete_statement",
        Effect.RAISE: "raise_statement",
    }
    operations = {
        Operator.AWAIT: "await",
        Operator.NOT: "not_operator",
        Operator.SPREAD: "list_splat dictionary_splat list_splat_pattern splat_pattern",
        Operator.YIELD: "yield",
    }
    groups = "block with_clause"
    wrappers = "parenthesized_expression with_item as_pattern_target if_clause"
    inert = (
        "pass_statement ellipsis import_from_statement future_import_statement "
        "type_alias_statement decorator chevron"
    )

    def prepare(self, code: str) -> str:
        return python_source.with_continuations_indented(python_source.with_plain_indentation(code))

    def error_line(self, root: Syntax) -> int | None:
        """The first line that Python itself refuses.

        tree-sitter lets bad indentation and much else pass.
        """
        return python_source.first_error(root, self.source)

    # Statements

    def on_expression_statement(self, syntax: Syntax) -> Node:
        """A string on its own is documentation."""
        steps = [Inert(n.span) if n.is_literal(Sort.STR) else n for n in self.parts(syntax)]
        return Block(span_of(syntax), steps)

    def on_import_statement(self, syntax: Syntax) -> Node:
        modules = {}
        for imported in syntax.children_by_field_name("name"):
            module = spelling(imported, "name") or spelling(imported).partition(".")[0]
            modules[spelling(imported, "alias") or module] = module
        return Import(span_of(syntax), modules)

    def on_global_statement(self, syntax: Syntax) -> Node:
        return Outer(span_of(syntax), [spelling(name) for name in named_parts(syntax)])

    on_nonlocal_statement = on_global_statement

    def on_assignment(self, syntax: Syntax) -> Node:
        target = self.field(syntax, "left", "name")
        if isinstance(target, Name) and (annotation := spelling(syntax, "type")):
            target.declared = annotation
            return Declaration(span_of(syntax), target, self.optional(syntax, "right"))
        value = self.optional(syntax, "right", "value")
        return Assign(span_of(syntax), target, value) if value else Inert(span_of(syntax))

    on_named_expression = on_assignment
    on_augmented_assignment = Translator.updating

    def on_print_statement(self, syntax: Syntax) -> Node:
        return library_call(span_of(syntax), "print", *self.fields(syntax, "argument"))

    def on_exec_statement(self, syntax: Syntax) -> Node:
        return library_call(span_of(syntax), "exec", *self.parts(syntax))

    def on_if_statement(self, syntax: Syntax) -> Node:
        clauses = [c for c in self.fields(syntax, "alternative") if isinstance(c, ElseIf | Else)]
        body = self.body(syntax, "consequence")
        test = self.field(syntax, "condition")
        return If(span_of(syntax), body, test, clauses)

    def on_elif_clause(self, syntax: Syntax) -> Node:
        body = self.body(syntax, "consequence")
        test = self.field(syntax, "condition")
        return ElseIf(span_of(syntax), body, test)

    def on_else_clause(self, syntax: Syntax) -> Else:
        return Else(span_of(syntax), self.body(syntax))

    def _otherwise(self, loop: Syntax) -> Else | None:
        clause = loop.child_by_field_name("alternative")
        return self.on_else_clause(clause) if clause else None

    def on_for_statement(self, syntax: Syntax) -> Node:
        header = self.field(syntax, "left"), self.field(syntax, "right")
        return ForEach(span_of(syntax), self.body(syntax), *header, self._otherwise(syntax))

    def on_while_statement(self, syntax: Syntax) -> Node:
        test = self.field(syntax, "condition")
        return While(span_of(syntax), self.body(syntax), test, self._otherwise(syntax))

    def on_match_statement(self, syntax: Syntax) -> Node:
        subject = self.field(syntax, "subject")
        cases = []
        for case in named_parts(syntax.child_by_field_name("body"), "case_clause"):
            patterns = [self._alternatives(each) for each in named_parts(case, "case_pattern")]
            values = patterns[0] if patterns else []
            if patterns[1:]:
                values = [Collection(span_of(case), Sort.TUPLE, [v for p in patterns for v in p])]
            elif values and isinstance(values[0], Name):  # it captures whatever comes
                values = []
            test = lowering.case_test(subject, values, self.optional(case, "guard"))
            cases.append(lowering.Case(span_of(case), test, self.body(case, "consequence")))
        return lowering.switch(span_of(syntax), subject, cases)

    def _alternatives(self, pattern: Syntax) -> list[Node]:
        """The grammar keeps a number's minus sign beside the number."""
        union = named_parts(pattern, "union_pattern")
        values = []
        sign = None
        for part in (union[0] if union else pattern).children:
            if part.is_named and not part.is_extra:
                value = self.translate(part)
                if sign:
                    value = Operation(span_of(sign).to(value.span), Operator.NEGATE, [value])
                values.append(value)
            sign = part if part.type == "-" else None
        return values

    def on_case_pattern(self, syntax: Syntax) -> Node:
        return lowering.joined(Operator.OR, self._alternatives(syntax)) or Omitted(span_of(syntax))

    def on_dotted_name(self, syntax: Syntax) -> Node:
        first, *rest = spelling(syntax).split(".")
        name = Name(span_of(syntax), first)
        return Attribute(name.span, name, rest[-1]) if rest else name

    def on_class_pattern(self, syntax: Syntax) -> Node:
        name, *arguments = named_parts(syntax)
        return Call(span_of(syntax), spelling(name), None, self.each(arguments))

    def on_keyword_pattern(self, syntax: Syntax) -> Node:
        return Keyword(span_of(syntax), spelling(syntax.children[0]), self.last_part(syntax))

    def on_dict_pattern(self, syntax: Syntax) -> Node:
        return Collection(span_of(syntax), Sort.DICT, self.parts(syntax))

    def on_try_statement(self, syntax: Syntax) -> Node:
        clauses = self.each(part for part in named_parts(syntax) if part.type.endswith("_clause"))
        return Try(span_of(syntax), self.body(syntax), clauses)

    def on_except_clause(self, syntax: Syntax) -> Node:
        caught = spelling(syntax, "value").partition(" as ")[0]
        return Catch(span_of(syntax), self._inner_block(syntax), caught)

    def on_finally_clause(self, syntax: Syntax) -> Node:
        return Finally(span_of(syntax), self._inner_block(syntax))

    def _inner_block(self, syntax: Syntax) -> Block:
        return self.as_block(next(iter(named_parts(syntax, "block")), None), syntax)

    def on_with_statement(self, syntax: Syntax) -> Node:
        resources = self.each(named_parts(syntax, "with_clause"))
        return With(span_of(syntax), self.body(syntax), resources)

    def on_as_pattern(self, syntax: Syntax) -> Node:
        return Assign(span_of(syntax), self.last_part(syntax), self.translate(syntax.children[0]))

    # Definitions

    def on_decorated_definition(self, syntax: Syntax) -> Node:
        *decorators, definition = named_parts(syntax)
        node = self.translate(definition)
        if isinstance(node, Function) and "@staticmethod" in map(spelling, decorators):
            node.is_static = True
        return Block(span_of(syntax), [*self.each(decorators), node])

    def on_function_definition(self, syntax: Syntax) -> Node:
        parameters = self._parameters(syntax)
        name = spelling(syntax, "name")
        returns = spelling(syntax, "return_type")
        return Function(span_of(syntax), self.body(syntax), name, parameters, returns)

    def _parameters(self, owner: Syntax) -> Parameters:
        listed = owner.child_by_field_name("parameters")
        parameters = Parameters(span_of(listed or owner), [])
        for part in named_parts(listed):
            inner = part.child_by_field_name("name") or next(iter(named_parts(part)), part)
            name = spelling(inner).lstrip("*")
            if part.type.endswith("_separator") or name in ("self", "cls"):
                continue
            parameters.names.append(Name(span_of(inner), name, spelling(part, "type")))
            if part.type in _SPLATS or inner.type in _SPLATS:
                parameters.is_variadic = True
            elif not part.child_by_field_name("value"):
                parameters.required += 1
        return parameters

    def on_class_definition(self, syntax: Syntax) -> Node:
        listed = named_parts(syntax.child_by_field_name("superclasses"))
        bases = [
            Base(span_of(base), spelling(base))
            for base in listed
            if base.type != "keyword_argument" and spelling(base) != "object"
        ]
        return Class(span_of(syntax), self.body(syntax), spelling(syntax, "name"), bases)

    def on_lambda(self, syntax: Syntax) -> Node:
        return Lambda(span_of(syntax), self._parameters(syntax), self.field(syntax, "body"))

    # Expressions

    def on_identifier(self, syntax: Syntax) -> Node:
        name = spelling(syntax)
        return This(span_of(syntax)) if name == "self" else Name(span_of(syntax), name)

    on_binary_operator = on_boolean_operator = Translator.binary
    on_unary_operator = Translator.unary

    def on_comparison_operator(self, syntax: Syntax) -> Node:
        """`a < b < c` as `a < b and b < c`."""
        tests: list[Node] = []
        signs = [sign.type for sign in syntax.children_by_field_name("operators")]
        for sign, (left, right) in zip(signs, pairwise(self.parts(syntax)), strict=False):
            span = left.span.to(right.span) if signs[1:] else span_of(syntax)
            operands = [left.duplicate() if tests else left, right]
            test = Operation(span, Operator(_COMPARISONS.get(sign, sign)), operands)
            tests.append(operation(span, Operator.NOT, test) if sign == "not in" else test)
        return lowering.joined(Operator.AND, tests) or Omitted(span_of(syntax))

    def on_conditional_expression(self, syntax: Syntax) -> Node:
        missing = Omitted(span_of(syntax))
        then, test, otherwise, *_ = *self.parts(syntax), missing, missing, missing
        return Conditional(span_of(syntax), then, test, otherwise)

    def on_subscript(self, syntax: Syntax) -> Node:
        """`grid[row, column]` as `grid[row][column]`."""
        span = span_of(syntax)
        node = self.field(syntax, "value")
        for key in syntax.children_by_field_name("subscript")[:MOST_DIMENSIONS]:
            if key.type == "slice":
                node = Slice(span, node, *self._bounds(key))
            else:
                node = Index(span, node, self.translate(key))
        return node

    def _bounds(self, syntax: Syntax) -> tuple[Node, Node, Node | None]:
        bounds: dict[int, Node] = {}
        colons = 0
        for part in syntax.children:
            if part.type == ":":
                colons += 1
            elif not part.is_extra:
                bounds[colons] = self.translate(part)
        omitted = Omitted(span_of(syntax))
        return bounds.get(0, omitted), bounds.get(1, omitted), bounds.get(2)

    def on_attribute(self, syntax: Syntax) -> Node:
        owner = self.field(syntax, "object")
        return Attribute(span_of(syntax), owner, spelling(syntax, "attribute"))

    def on_call(self, syntax: Syntax) -> Node:
        return lowering.call(
            span_of(syntax), self.field(syntax, "function"), self.fields(syntax, "arguments")
        )

    on_argument_list = Translator.block

    def on_keyword_argument(self, syntax: Syntax) -> Node:
        return Keyword(span_of(syntax), spelling(syntax, "name"), self.field(syntax, "value"))

    def on_pair(self, syntax: Syntax) -> Node:
        return Pair(span_of(syntax), self.field(syntax, "key"), self.field(syntax, "value"))

    def on_list_comprehension(self, syntax: Syntax) -> Node:
        generators: list[Generator] = []
        for clause in named_parts(syntax, "for_in_clause", "if_clause"):
            if clause.type == "for_in_clause":
                target = self.field(clause, "left")
                source = self.field(clause, "right")
                generators.append(Generator(span_of(clause), target, source, []))
            elif generators:
                generators[-1].conditions.append(self.translate(clause))
        sort = _BUILT.get(syntax.type, Sort.LIST)
        return Comprehension(span_of(syntax), sort, self.field(syntax, "body"), generators)

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_string(self, syntax: Syntax) -> Node:
        """Translate a string, or several in a row."""
        texts = []
        values = []
        for piece in named_parts(syntax, "string") or [syntax]:
            for part in named_parts(piece, "string_content", "interpolation"):
                if part.type == "interpolation":
                    texts.append(f"{{{spelling(part, 'format_specifier')}}}")
                    values.append(self.field(part, "expression"))
                else:
                    texts.append(spelling(part))
        template = string(span_of(syntax), "".join(texts))
        return Format(template.span, template, values) if values else template

    on_concatenated_string = on_string
