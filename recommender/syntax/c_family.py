"""What Java, C, C++ and JavaScript share. Their grammars differ mostly in what they call a part."""

from collections.abc import Sequence

from recommender.syntax import lowering
from recommender.syntax.building import integer, library_call, truth
from recommender.syntax.symbols import FLOAT, INT
from recommender.syntax.translator import (
    Syntax,
    Translator,
    field_of,
    named_parts,
    span_of,
    spelling,
)
from recommender.syntax.tree import (
    Assign,
    Attribute,
    Block,
    Cast,
    Catch,
    Command,
    Conditional,
    Effect,
    Else,
    ElseIf,
    Finally,
    ForEach,
    If,
    Index,
    Inert,
    Literal,
    Node,
    Operator,
    Span,
    This,
    Try,
    While,
)


class CFamily(Translator):
    commands = {
        Effect.ASSERT: "assert_statement",
        Effect.BREAK: "break_statement",
        Effect.CONTINUE: "continue_statement",
        Effect.DELETE: "delete_expression",
        Effect.GOTO: "goto_statement",
        Effect.RAISE: "throw_statement",
    }

    # Statements

    on_expression_statement = Translator.block

    def on_labeled_statement(self, syntax: Syntax) -> Node:
        label, *statements = named_parts(syntax)
        return Block(span_of(syntax), [Inert(span_of(label)), *self.each(statements)])

    def on_if_statement(self, syntax: Syntax) -> Node:
        """Along the chain of `else if` without recursion, since it may have hundreds of links."""
        first = self._branch(syntax)
        clauses: list[ElseIf | Else] = []
        link = syntax
        while clause := link.child_by_field_name("alternative"):
            parts = named_parts(clause) if clause.type == "else_clause" else [clause]
            if not parts or parts[0].type != "if_statement":
                # Java's grammar leaves the word `else` outside.
                start = span_of(clause if parts[:1] != [clause] else _else_of(link))
                body = self.as_block(parts[0] if parts else None, clause)
                clauses.append(Else(start.to(body.span), body))
                break
            link = parts[0]
            clauses.append(self._branch(link))
        return If(span_of(syntax), first.body, first.test, clauses)

    def _branch(self, syntax: Syntax) -> ElseIf:
        test = self.field(syntax, "condition")
        body = self.body(syntax, "consequence")
        return ElseIf(
            span_of(syntax)._replace(last_line=body.span.last_line, end=body.span.end), body, test
        )

    def on_while_statement(self, syntax: Syntax) -> Node:
        spelled = "do" if syntax.type == "do_statement" else ""
        test = self.field(syntax, "condition")
        return While(span_of(syntax), self.body(syntax), test, spelled=spelled)

    on_do_statement = on_while_statement

    def on_for_statement(self, syntax: Syntax) -> Node:
        """A loop over a range where it counts, and else the `while` that it abbreviates."""
        span = span_of(syntax)
        body = self.body(syntax)
        starts, tests, steps = (
            [
                node
                for field in fields
                for node in self.fields(syntax, field)
                if type(node) is not Inert
            ]
            for fields in (("init", "initializer"), ("condition",), ("update", "increment"))
        )
        if len(starts) == len(tests) == len(steps) == 1 and (
            header := lowering.counting_loop(starts[0], tests[0], steps[0])
        ):
            return ForEach(span, body, *header)
        body.statements += steps
        test = tests[-1] if tests else truth(span._replace(last_line=span.first_line), True)
        return Block(span, [*starts, While(span, body, test, spelled="for")])

    def on_switch_statement(self, syntax: Syntax) -> Node:
        subject = self.field(syntax, "condition", "value")
        cases: list[lowering.Case] = []
        waiting: list[tuple[Syntax, Node | None]] = []  # a case without steps falls through
        for case in named_parts(syntax.child_by_field_name("body")):
            tests, steps = self.case(case, subject)
            waiting += [(case, test) for test in tests]
            if not steps or not waiting:
                continue
            span = span_of(waiting[0][0]).to(span_of(case))
            tests = [test for _, test in waiting]
            test = lowering.joined(Operator.OR, tests) if all(tests) else None
            body = Block(steps[0].span.to(steps[-1].span), [*map(_unless_break, steps)])
            cases.append(lowering.Case(span, test, body))
            waiting = []
        return lowering.switch(span_of(syntax), subject, cases)

    def case(self, syntax: Syntax, subject: Node) -> tuple[Sequence[Node | None], list[Node]]:
        """The test of each of a case's labels, which the default has none of, and its steps."""
        value = syntax.child_by_field_name("value")
        test = lowering.case_test(subject, [self.translate(value)] if value else [])
        return [test], self.each(part for part in named_parts(syntax) if part != value)

    def on_try_statement(self, syntax: Syntax) -> Node:
        body = self.body(syntax)
        body.statements[:0] = self.fields(syntax, "resources")
        clauses = self.each(named_parts(syntax, "catch_clause", "finally_clause"))
        return Try(span_of(syntax), body, clauses)

    def on_catch_clause(self, syntax: Syntax) -> Node:
        return Catch(span_of(syntax), self.body(syntax), "")

    def on_finally_clause(self, syntax: Syntax) -> Node:
        return Finally(span_of(syntax), self.as_block(named_parts(syntax)[-1], syntax))

    # Expressions

    on_binary_expression = Translator.binary
    on_unary_expression = Translator.unary

    def on_assignment_expression(self, syntax: Syntax) -> Node:
        if spelling(syntax, "operator") not in ("", "="):
            return self.updating(syntax)
        return Assign(span_of(syntax), self.field(syntax, "left"), self.field(syntax, "right"))

    def on_update_expression(self, syntax: Syntax) -> Node:
        span = span_of(syntax)
        is_up = any(part.type == "++" for part in syntax.children)
        operator = Operator.ADD if is_up else Operator.SUBTRACT
        return lowering.update(span, self.last_part(syntax), operator, integer(span, 1))

    def on_ternary_expression(self, syntax: Syntax) -> Node:
        parts = (self.field(syntax, name) for name in ("consequence", "condition", "alternative"))
        return Conditional(span_of(syntax), *parts)

    def on_call_expression(self, syntax: Syntax) -> Node:
        return lowering.call(
            span_of(syntax), self.field(syntax, "function"), self.arguments(syntax)
        )

    def arguments(self, syntax: Syntax) -> list[Node]:
        return self.parts(syntax.child_by_field_name("arguments"))

    def member(self, syntax: Syntax) -> Node:
        owner = self.field(syntax, "object", "argument")
        spelled = "->" if spelling(syntax, "operator") == "->" else ""
        return Attribute(
            span_of(syntax), owner, spelling(syntax, "field", "property"), spelled=spelled
        )

    def on_subscript_expression(self, syntax: Syntax) -> Node:
        owner = self.field(syntax, "array", "object", "argument")
        return Index(span_of(syntax), owner, self.field(syntax, "index", "indices"))

    def on_this(self, syntax: Syntax) -> Node:
        return This(span_of(syntax))

    def on_super(self, syntax: Syntax) -> Node:
        return library_call(span_of(syntax), "super")

    def on_cast_expression(self, syntax: Syntax) -> Node:
        return Cast(span_of(syntax), spelling(syntax, "type"), self.field(syntax, "value"))

    def number(self, syntax: Syntax) -> Node:
        """A literal, for grammars with one kind of number."""
        return self.number_in(span_of(syntax), spelling(syntax))

    def number_in(self, span: Span, text: str) -> Node:
        text = text.lower().replace("_", "").replace("'", "")
        if "x" not in text and ("." in text or "e" in text):
            return Literal(span, text.rstrip("fl"), type=FLOAT)
        return Literal(span, text.rstrip("uln"), type=INT)


def has_modifier(syntax: Syntax, word: str) -> bool:
    """Whether a modifier stands before its name, where the grammar may have grouped it."""
    name = field_of(syntax, "name", "declarator", "property", "body")
    before = (part for part in syntax.children if not name or part.end_byte <= name.start_byte)
    return any(word in spelling(part).split() for part in before)


def _else_of(statement: Syntax) -> Syntax:
    return next((part for part in statement.children if part.type == "else"), statement)


def _unless_break(step: Node) -> Node:
    """Drop a `break`, which in a switch only ends the case."""
    is_break = isinstance(step, Command) and step.effect is Effect.BREAK
    return Inert(step.span) if is_break else step
