"""The one pass that finds what each name stands for and what type each value has.

It changes the tree in place. A function's body waits until the code around it is done, so that it
sees the globals, fields and functions that are defined below it.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from recommender.syntax.building import library_call
from recommender.syntax.calls import Calls
from recommender.syntax.idioms import finished
from recommender.syntax.inference import element_of, inferred
from recommender.syntax.languages import Language
from recommender.syntax.names import Names
from recommender.syntax.scopes import Scope
from recommender.syntax.symbols import UNKNOWN, Binding, Callee, Sort, Symbol, Type
from recommender.syntax.tree import (
    Assign,
    Attribute,
    Block,
    Call,
    Cast,
    Class,
    Collection,
    Compound,
    Comprehension,
    Declaration,
    ForEach,
    Function,
    Generator,
    Import,
    Inert,
    Lambda,
    Literal,
    Name,
    Node,
    Operation,
    Operator,
    Outer,
    Parameters,
    Program,
    This,
)

# Setting one of these up is ceremony that Python does not need.
_CEREMONY = (Sort.CONSOLE, Sort.OUTPUT, Sort.RANDOM)
_STARTS_EMPTY = {Sort.STACK: Sort.LIST, Sort.HEAP: Sort.LIST, Sort.QUEUE: Sort.LIST} | {
    sort: sort for sort in (Sort.LIST, Sort.SET, Sort.DICT)
}


class Resolver(Names):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._globals = self.scope
        self._field_types: dict[str, Type] = {}  # of all classes
        self._unseen_class = Scope()  # for methods that stand alone
        self._members: dict[Class, Scope] = {}
        self._waiting: deque[tuple[Function, Scope]] = deque()
        self._calls = Calls(self)

    def run(self, program: Program) -> None:
        self._statements(program.body)
        while self._waiting:
            function, around = self._waiting.popleft()
            self.scope = around.inner(function)
            self._parameters(function.parameters)
            self._statements(function.body)

    def resolve(self, node: Node) -> Node:
        if handler := _HANDLERS.get(type(node)):
            return handler(self, node)
        if not node.parts:
            return node
        node.replace_children(self.resolve)
        return finished(node)

    # Definitions

    def _statements(self, block: Block) -> None:
        self._hoist(block, self.scope)
        resolved: list[Node] = []
        for statement in block.statements:
            node = self.resolve(statement)
            resolved += node.statements if type(node) is Block else [node]
        block.statements = resolved

    def _hoist(self, block: Block, scope: Scope) -> None:
        """Make a block's functions and classes known before anything in it is resolved."""
        classes = self._declare_definitions(block, scope)
        for members in classes:
            self._declare_fields(members)

    def _declare_definitions(self, block: Block, scope: Scope) -> list[Scope]:
        classes = []
        for node in block.statements:
            if type(node) is Function:
                scope.declare(node.name, Binding.FUNCTION)
                scope.overloads[node.name].append(node)
                if scope.definition and not scope.definition.is_namespace:
                    self.methods[node.name].append(node)
            elif type(node) is Class:
                members = self._members[node] = scope.of_class(node)
                for name in filter(None, (node.name, *node.aliases)):
                    self.classes[name] = members
                    scope.declare(name, Binding.CLASS).type = Type(Sort.OBJECT, name)
                self._types.clear()
                classes += [members, *self._declare_definitions(node.body, members)]
        return classes

    def _declare_fields(self, members: Scope) -> None:
        """Declare a class's fields, also those that a method sets to something of a plain type."""
        assert members.definition
        members.bases = [
            self.classes[b.name] for b in members.definition.bases if b.name in self.classes
        ]
        for member in members.definition.body.statements:
            if isinstance(member, Declaration) and isinstance(member.target, Name):
                binding = Binding.GLOBAL if member.is_static else None
                self._declare(member.target, members, binding)
            elif isinstance(member, Function) and not self.language.has_implicit_this:
                for name, value in _field_assignments(member.body):
                    _learn(self._field(members, name), self._plain_type(value))
        for name, symbol in members.symbols.items():
            if symbol.binding is Binding.FIELD:
                self._field_types.setdefault(name, symbol.type)
                members.definition.is_linked |= self.classes.get(symbol.type.name) is members

    def _plain_type(self, value: Node) -> Type:
        if isinstance(value, Call) and not value.receiver:
            kind = self.type_named(value.name)
            return UNKNOWN if kind.sort is Sort.FOREIGN else kind
        return (
            inferred(value) if isinstance(value, Literal | Collection | Comprehension) else UNKNOWN
        )

    def _field(self, members: Scope, name: str) -> Symbol:
        holder = members.holder_of_member(name)
        return holder.symbols[name] if holder else members.declare(name, Binding.FIELD)

    def _declare(self, name: Name, scope: Scope, binding: Binding | None = None) -> Symbol:
        symbol = name.symbol = scope.declare(name.name, binding)
        symbol.type = name.type = self.type_named(name.declared)
        # A reader is declared the same way whether it reads the console or a file.
        symbol.is_declared = symbol.type.sort not in (Sort.UNKNOWN, Sort.CONSOLE, Sort.FILE)
        return symbol

    def _parameters(self, parameters: Parameters) -> None:
        for node in parameters.walk():
            if isinstance(node, Name):
                self._declare(node, self.scope, Binding.PARAMETER)

    @contextmanager
    def _within(self, scope: Scope) -> Iterator[None]:
        outer = self.scope
        self.scope = scope
        yield
        self.scope = outer

    def on_function(self, node: Function) -> Node:
        self._waiting.append((node, self.scope))
        return node

    def on_class(self, node: Class) -> Node:
        if node not in self._members:  # it stands in an expression
            self._hoist(Block(node.span, [node]), self.scope)
        with self._within(self._members[node]):
            node.body.replace_children(self.resolve)
        return node

    def on_lambda(self, node: Lambda) -> Node:
        with self._within(self.scope.inner()):
            self._parameters(node.parameters)
            node.body = self.resolve(node.body)
        return node

    def on_import(self, node: Import) -> Node:
        for name, module in node.modules.items():
            self.scope.declare(name, Binding.LIBRARY).type = Type(Sort.MODULE, module)
        return node

    def on_outer(self, node: Outer) -> Node:
        for name in node.names:
            holder = (self.scope.parent or self.scope).holder_of(name, through_classes=False)
            self.scope.symbols[name] = (
                holder.symbols[name] if holder else self._globals.declare(name)
            )
        return node

    # Statements

    def on_block(self, node: Block) -> Node:
        with self._within(self.scope.inner() if self.language.has_block_scope else self.scope):
            self._statements(node)
        return node

    def on_for_each(self, node: ForEach) -> Node:
        with self._within(self.scope.inner() if self.language.has_block_scope else self.scope):
            self._bind_element(node)
            self.on_block(node.body)
        if node.otherwise:
            self.resolve(node.otherwise)
        return node

    def _bind_element(self, loop: ForEach | Generator) -> None:
        source = loop.source = self.resolve(loop.source)
        element = UNKNOWN if source.type.sort is Sort.DICT else element_of(source.type)
        loop.target = self._bind(loop.target, element)

    def on_declaration(self, node: Declaration) -> Node:
        value = node.value and self.resolve(node.value)
        target = self._bind(node.target, value.type if value else UNKNOWN)
        if isinstance(target, Name):
            value = self._first_value(target, value)
        return self._assignment(node, target, value) if value else Inert(node.span)

    def _first_value(self, target: Name, value: Node | None) -> Node | None:
        """What a declaration gives its variable, once the type is known."""
        kind = target.type
        span = target.span
        if isinstance(value, Collection) and value.sort is Sort.LIST:  # in braces
            if kind.sort is Sort.OBJECT:
                return Call(value.span, kind.name, None, value.items, Callee.CONSTRUCTOR, type=kind)
            if kind.sort in (Sort.INT, Sort.FLOAT, Sort.BOOL, Sort.STR) and len(value.items) == 1:
                return value.items[0]
            if kind.sort in (Sort.SET, Sort.DICT, Sort.TUPLE):
                value.sort = kind.sort
        is_ready_made = self.language.has_value_containers and not target.declared.endswith(
            ("]", "*")
        )
        if not value and is_ready_made and kind.sort in _STARTS_EMPTY:
            return Collection(
                span, _STARTS_EMPTY[kind.sort], [], type=kind, spelled=target.declared
            )
        return value

    def on_assign(self, node: Assign) -> Node:
        value = self.resolve(node.value)
        return self._assignment(node, self._bind(node.target, value.type), value)

    def _assignment(self, origin: Node, target: Node, value: Node) -> Node:
        is_new = isinstance(value, Call) and value.callee is Callee.CONSTRUCTOR
        members = self.members_of(value) if is_new else None
        is_namespace = members and members.definition and members.definition.is_namespace
        if is_namespace or value.type.sort in _CEREMONY:
            return Inert(origin.span)
        return Assign(origin.span, target, value, type=target.type, spelled=origin.spelled)

    def _bind(self, target: Node, kind: Type) -> Node:
        """Resolve what is assigned to, and let its variables learn their type."""
        if target.is_collection(Sort.TUPLE, Sort.LIST) or target.is_operation(Operator.SPREAD):
            if isinstance(target, Collection):
                target.sort = Sort.TUPLE
            target.replace_children(lambda item: self._bind(item, UNKNOWN))
            return target
        if isinstance(target, Name):
            self._introduce(target)
        target = self.resolve(target)
        if isinstance(target, Name) and target.symbol:
            _learn(target.symbol, kind)
            target.type = target.symbol.type
        return target

    def _introduce(self, name: Name) -> None:
        if name.symbol:
            return
        if name.declared:
            self._declare(name, self.scope)
        elif not self.language.has_block_scope:
            # In Python, assigning makes a variable of the function that it happens in.
            symbol = self.scope.symbols.get(name.name)
            if not symbol or symbol.binding in (Binding.FUNCTION, Binding.CLASS):
                self.scope.declare(name.name)
            elif symbol.binding is Binding.LIBRARY:
                symbol.binding = Binding.GLOBAL

    # Expressions

    def on_name(self, node: Name) -> Node:
        if not node.symbol:
            holder = self.holder_of(node.name)
            node.symbol = holder.symbols[node.name] if holder else self._undefined(node.name)
        node.type = node.symbol.type
        return node

    def _undefined(self, name: str) -> Symbol:
        symbol = self._globals.declare(name, Binding.LIBRARY)
        symbol.type = self.library.value(name)
        if symbol.type is UNKNOWN and self.language.has_block_scope and _is_class_name(name):
            symbol.type = Type(Sort.MODULE, name)
        return symbol

    def on_attribute(self, node: Attribute) -> Node:
        owner = node.owner = self.resolve(node.owner)
        if isinstance(owner, Operation) and owner.operator is Operator.DEREFERENCE:  # (*p).x
            owner = node.owner = owner.operands[0]
            node.spelled = "->"
        members = self.members_of(owner)
        if isinstance(owner, This):
            symbol = self._field(members or self._unseen_class, node.name)
            return Name(node.span, node.name, symbol=symbol, type=symbol.type)
        if owner.type.sort is Sort.MODULE:
            qualified = f"{owner.type.name}.{node.name}"
            symbol = Symbol(qualified, Binding.LIBRARY, self.library.value(qualified))
            return Name(node.span, node.name, symbol=symbol, type=symbol.type)
        if members and (holder := members.holder_of_member(node.name)):
            node.type = holder.symbols[node.name].type
        elif owner.type.sort in (Sort.UNKNOWN, Sort.NONE) and node.name in self._field_types:
            node.type = self._field_types[node.name]
        elif not members and (meaning := self.library.attribute(node.name)):
            return self._calls.meaning(meaning, node, [owner])
        return node

    def on_call(self, node: Call) -> Node:
        node.replace_children(self.resolve)
        return self._calls.resolve(node)

    def on_operation(self, node: Operation) -> Node:
        node.operands = [self.resolve(operand) for operand in node.operands]
        is_division = node.operator is Operator.DIVIDE and self.language.has_whole_division
        if is_division and all(operand.type.sort is Sort.INT for operand in node.operands):
            node.operator = Operator.FLOOR_DIVIDE
        return finished(node)

    def on_comprehension(self, node: Comprehension) -> Node:
        with self._within(self.scope.inner()):
            for generator in node.generators:
                self._bind_element(generator)
                generator.conditions = [self.resolve(test) for test in generator.conditions]
            node.element = self.resolve(node.element)
        return finished(node)

    def on_cast(self, node: Cast) -> Node:
        """Only a cast that changes a number is an operation. Any other just tells the type."""
        value = self.resolve(node.value)
        kind = self.type_named(node.to)
        if kind.sort is Sort.INT and value.type.sort is not Sort.INT:
            return finished(library_call(node.span, "int", value))
        if kind.sort is Sort.OBJECT and isinstance(value, Collection):
            return Call(node.span, kind.name, None, value.items, Callee.CONSTRUCTOR, type=kind)
        value.type = kind
        if kind.sort is Sort.FLOAT:
            value.spelled = "cast"
        return value


_HANDLERS: dict[type[Node], Callable[[Resolver, Any], Node]] = {
    Assign: Resolver.on_assign,
    Attribute: Resolver.on_attribute,
    Block: Resolver.on_block,
    Call: Resolver.on_call,
    Cast: Resolver.on_cast,
    Class: Resolver.on_class,
    Comprehension: Resolver.on_comprehension,
    Declaration: Resolver.on_declaration,
    ForEach: Resolver.on_for_each,
    Function: Resolver.on_function,
    Import: Resolver.on_import,
    Lambda: Resolver.on_lambda,
    Name: Resolver.on_name,
    Operation: Resolver.on_operation,
    Outer: Resolver.on_outer,
}


def _learn(symbol: Symbol, kind: Type) -> None:
    """Note a value's type. A variable has the type of its latest value that says something."""
    says_something = kind.sort is not Sort.UNKNOWN and (
        kind.sort is not Sort.NONE or symbol.type.sort is Sort.UNKNOWN
    )
    is_a_narrower_collection = (
        symbol.type.sort in (Sort.LIST, Sort.QUEUE) and kind.sort is Sort.HEAP
    )
    if says_something and (not symbol.is_declared or is_a_narrower_collection):
        symbol.type = kind


def _is_class_name(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def _field_assignments(block: Node) -> Iterator[tuple[str, Node]]:
    """Each `self.name = value` among a method's statements."""
    for node in block.children:
        match node:
            case Assign(target=Attribute(owner=This(), name=name), value=value):
                yield name, value
            case Block() | Compound() if not isinstance(node, Function | Class):
                yield from _field_assignments(node)
