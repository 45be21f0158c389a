"""Telling a program's own functions from a library's, and recursion from both."""

from __future__ import annotations

from copy import copy

from recommender.syntax.idioms import finished
from recommender.syntax.library import template
from recommender.syntax.names import Names
from recommender.syntax.scopes import Scope
from recommender.syntax.symbols import UNKNOWN, Binding, Callee, Sort
from recommender.syntax.tree import (
    CONSTRUCTOR,
    IMPLIED,
    Call,
    Comprehension,
    Conditional,
    ForEach,
    Function,
    If,
    Index,
    Name,
    Node,
    Operation,
    Operator,
    Span,
    This,
    While,
)

_PLACEHOLDERS = "abcd"
_MOST_OVERLOADS = 20
# They only say where a call goes, and are no operand of its meaning.
_CHANNELS = (Sort.CONSOLE, Sort.OUTPUT, Sort.RANDOM)
_OPAQUE = (Sort.UNKNOWN, Sort.NONE)


class Calls:
    """The resolver's part that deals with calls, whose receivers and arguments it has resolved."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.library = names.library
        self._has_base_case: dict[Function, bool] = {}

    def resolve(self, call: Call) -> Node:
        if call.callee is Callee.LIBRARY:
            return finished(call)
        if call.callee is Callee.CONSTRUCTOR:
            return self._construction(call)
        if not call.name:
            call.callee = Callee.FUNCTION
            return call
        return self._of_member(call, call.receiver) if call.receiver else self._of_name(call)

    def _construction(self, call: Call) -> Node:
        kind = self.names.type_named(call.name)
        call.name = kind.name or call.name.partition("<")[0].rpartition(":")[2]
        meaning = self.library.function(call.name, len(call.arguments))
        if kind.sort is Sort.OBJECT or not meaning:
            call.callee = Callee.CONSTRUCTOR
            call.type = kind
            return call
        if kind.sort is Sort.FILE and call.arguments and call.arguments[0].type.sort in _CHANNELS:
            return call.arguments[0]  # a writer on the console
        node = self.meaning(meaning, call, call.arguments)
        if kind.sort not in (Sort.FOREIGN, Sort.UNKNOWN, Sort.CONSOLE, Sort.FILE):
            node.type = kind
        return node

    def _of_name(self, call: Call) -> Node:
        holder = self.names.holder_of(call.name)
        symbol = holder.symbols[call.name] if holder else None
        if call.name in self.names.classes and not (symbol and symbol.binding is Binding.FUNCTION):
            return self._construction(call)
        if not holder or not symbol or symbol.binding is Binding.LIBRARY:
            return self._library_function(call, call.name)
        if symbol.binding is not Binding.FUNCTION:
            call.callee = Callee.FUNCTION
            return call
        return self._own(call, holder)

    def _of_member(self, call: Call, receiver: Node) -> Node:
        sort = receiver.type.sort
        members = self.names.members_of(receiver)
        if sort is Sort.MODULE:
            call.receiver = None
            return self._library_function(call, f"{receiver.type.name}.{call.name}")
        if members and (holder := members.holder_of_member(call.name)):
            return self._own(call, holder)
        if members or isinstance(receiver, This) or receiver.calls_function("super"):
            # It is inherited from a library, or defined where we cannot see.
            is_plain = call.name != CONSTRUCTOR and not self.library.method(
                Sort.OBJECT, call.name, len(call.arguments)
            )
            if is_plain or isinstance(receiver, This):
                call.callee = Callee.METHOD
                return call
        elif sort in _OPAQUE and (callee := self._guess(call, receiver)):
            call.callee = callee
            return call
        meaning = self.library.method(sort, call.name, len(call.arguments))
        if meaning and (sort is not Sort.FOREIGN or call.name in ("equals", "toString")):
            is_renaming = meaning.isidentifier() and meaning != "pass"
            operands = call.arguments if sort in _CHANNELS and is_renaming else call.children
            return self.meaning(meaning, call, operands)
        call.callee = Callee.LIBRARY
        return finished(call)

    def _own(self, call: Call, holder: Scope) -> Node:
        """A function or method that `holder` defines, or a field of it that holds one."""
        target = _best_overload(holder.overloads.get(call.name, []), call.arguments, self.names)
        definition = holder.definition
        scope = self.names.scope
        is_method = definition and not definition.is_namespace and not (target and target.is_static)
        if not is_method:
            call.receiver = None
        elif not call.receiver:
            call.receiver = This(call.span, spelled=IMPLIED)
        is_overridden_here = (
            scope.function
            and scope.members
            and scope.function.name == call.name
            and holder is not scope.members
            and holder in scope.members.ancestry()
            and not isinstance(call.receiver, This)
            and scope.function.parameters.accept(len(call.arguments))
        )
        if target and (is_overridden_here or target in self.names.enclosing_functions()):
            call.callee = Callee.RECURSIVE
        else:
            call.callee = Callee.METHOD if is_method else Callee.FUNCTION
        call.type = self.names.type_named(target.returns) if target else UNKNOWN
        return call

    def _guess(self, call: Call, receiver: Node) -> Callee | None:
        """Whether a method of this program is meant, where the receiver's type is not known."""
        methods = self.names.methods.get(call.name, [])[:_MOST_OVERLOADS]
        if not any(method.parameters.accept(len(call.arguments)) for method in methods):
            return None
        # A link to another object starts as None. Any other field may well be a collection.
        is_stored = receiver.is_field or isinstance(receiver, Index)
        may_be_a_collection = is_stored and receiver.type.sort is not Sort.NONE
        if may_be_a_collection and self.library.knows_method(call.name, len(call.arguments)):
            return None
        function = self.names.scope.function
        is_namesake = function and self.names.scope.members and function.name == call.name
        # Any class may have a special method such as `__str__`, so it may well be another's.
        is_special = call.name.startswith("__")
        if function and is_namesake and not is_special and self._could_end(function):
            return Callee.RECURSIVE
        return Callee.METHOD

    def _could_end(self, function: Function) -> bool:
        """Whether a function has a way out of its recursion.

        Recursion needs a way out. A method that has none only hands the call on.
        """
        if function not in self._has_base_case:
            self._has_base_case[function] = any(map(_decides, function.body.walk()))
        return self._has_base_case[function]

    def _library_function(self, call: Call, qualified: str) -> Node:
        count = len(call.arguments)
        if meaning := self.library.function(qualified, count) or self.library.function(
            call.name, count
        ):
            return self.meaning(meaning, call, call.arguments)
        call.callee = Callee.LIBRARY
        return finished(call)

    def meaning(self, meaning: str, origin: Node, operands: list[Node]) -> Node:
        """What the library's table says that `origin` means."""
        span = origin.span
        if meaning.startswith("."):
            return finished(Call(span, meaning[1:], operands[0], operands[1:], Callee.LIBRARY))
        if meaning.isidentifier() and meaning not in ("pass", *_PLACEHOLDERS):
            return finished(Call(span, meaning, None, operands, Callee.LIBRARY))
        node = self._filled(
            template(meaning), span, dict(zip(_PLACEHOLDERS, operands, strict=False)), set()
        )
        if node.spelled == IMPLIED and not any(node is operand for operand in operands):
            node.spelled = origin.word
        return node

    def _filled(self, pattern: Node, span: Span, operands: dict[str, Node], used: set[str]) -> Node:
        if isinstance(pattern, Name):
            operand = operands[pattern.name]
            is_repeated = pattern.name in used
            used.add(pattern.name)
            return operand.duplicate() if is_repeated else operand
        node = copy(pattern)
        node.span = span
        node.spelled = IMPLIED
        node.replace_children(lambda child: self._filled(child, span, operands, used))
        if not isinstance(node, Call):
            return finished(node)
        if node.receiver and node.receiver.type.sort in _CHANNELS:
            return self._of_member(node, node.receiver)
        node.callee = Callee.LIBRARY
        return finished(node)


def _best_overload(
    overloads: list[Function], arguments: list[Node], names: Names
) -> Function | None:
    """The overload that fits by the number of arguments, and then by their types."""
    if len(overloads) < 2:
        return overloads[0] if overloads else None

    def fit(function: Function) -> tuple[bool, int]:
        pairs = zip(function.parameters.names, arguments, strict=False)
        declared = [(names.type_named(n.declared), a.type) for n, a in pairs if isinstance(n, Name)]
        return function.parameters.accept(len(arguments)), sum(a[:2] == b[:2] for a, b in declared)

    return max(overloads[:_MOST_OVERLOADS], key=fit)


def _decides(node: Node) -> bool:
    is_connective = isinstance(node, Operation) and node.operator in (Operator.AND, Operator.OR)
    return is_connective or isinstance(node, If | Conditional | ForEach | While | Comprehension)
