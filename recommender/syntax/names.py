"""What the names of a program mean, at the place that the resolver has reached."""

from collections import defaultdict
from collections.abc import Iterator

from recommender.syntax.languages import Language
from recommender.syntax.library import library_of
from recommender.syntax.scopes import Scope
from recommender.syntax.symbols import Sort, Type
from recommender.syntax.tree import Function, Node, This


class Names:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.library = library_of(language.name)
        self.scope = Scope()
        self.classes: dict[str, Scope] = {}
        self.methods: dict[str, list[Function]] = defaultdict(list)  # of all classes
        self._types: dict[str, Type] = {}

    def holder_of(self, name: str) -> Scope | None:
        return self.scope.holder_of(name, self.language.has_implicit_this)

    def members_of(self, owner: Node) -> Scope | None:
        if isinstance(owner, This):
            return self.scope.members
        return self.classes.get(owner.type.name) if owner.type.sort is Sort.OBJECT else None

    def enclosing_functions(self) -> Iterator[Function]:
        scope: Scope | None = self.scope
        while scope and scope.function:
            yield scope.function
            scope = scope.parent

    def type_named(self, written: str) -> Type:
        if written not in self._types:
            self._types[written] = self.library.type_named(written, self.classes.__contains__)
        return self._types[written]
