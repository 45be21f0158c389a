"""Where a name is looked for: blocks, functions, classes and the program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from recommender.syntax.symbols import Binding, Symbol
from recommender.syntax.tree import Class, Function

_MOST_ANCESTORS = 20


@dataclass(eq=False)
class Scope:
    parent: Scope | None = None
    function: Function | None = None  # the innermost one that this lies in
    members: Scope | None = None  # those of the innermost class that this lies in
    definition: Class | None = None  # where this scope holds a class's members
    bases: list[Scope] = field(default_factory=list)
    symbols: dict[str, Symbol] = field(default_factory=dict)
    overloads: dict[str, list[Function]] = field(default_factory=lambda: defaultdict(list))

    def inner(self, function: Function | None = None) -> Scope:
        return Scope(self, function or self.function, self.members)

    def of_class(self, definition: Class) -> Scope:
        scope = Scope(self, None, None, definition)
        scope.members = scope
        return scope

    def declare(self, name: str, binding: Binding | None = None) -> Symbol:
        """Declare a variable, or whatever `binding` says."""
        if self.definition:
            variable = Binding.GLOBAL if self.definition.is_namespace else Binding.FIELD
        else:
            variable = Binding.LOCAL if self.parent else Binding.GLOBAL
        self.symbols[name] = Symbol(name, binding or variable)
        return self.symbols[name]

    def holder_of(self, name: str, through_classes: bool) -> Scope | None:
        """The nearest scope that has the name. Some languages pass over a method's class."""
        scope: Scope | None = self
        while scope:
            if not scope.definition:
                if name in scope.symbols:
                    return scope
            elif (through_classes or scope is self) and (holder := scope.holder_of_member(name)):
                return holder
            scope = scope.parent
        return None

    def holder_of_member(self, name: str) -> Scope | None:
        return next((scope for scope in self.ancestry() if name in scope.symbols), None)

    def ancestry(self) -> Iterator[Scope]:
        """A class and those of this program that it derives from. Broken code may have a cycle."""
        found = [self]
        for scope in found:
            yield scope
            found += scope.bases[: _MOST_ANCESTORS - len(found)]
