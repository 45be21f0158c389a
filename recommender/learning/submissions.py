"""Submitted code, which often does not parse, as the models read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from recommender.kcs.tagging import keys_by_line, tags_of
from recommender.kcs.vocabulary import Level, kc_of
from recommender.model import Document
from recommender.patterns.path_contexts import PathContexts, bucket, path_contexts
from recommender.syntax import Program, UnreadableCode, error_line
from recommender.syntax.tokens import Token, tokens_of

_MAX_TOKENS = 3_000
_TOKENS_IN_CONTEXTS = 300


@dataclass(frozen=True, eq=False)
class Submission:
    code: str
    language: str

    def __post_init__(self) -> None:
        # Some systems' exports leave a backslash at the very end, of passing code too.
        object.__setattr__(self, "code", self.code.removesuffix("\\"))

    @cached_property
    def _check(self) -> tuple[bool, int | None]:
        """Whether it can be parsed in good time, and the line of its first syntax error."""
        try:
            return True, error_line(self.code, self.language)
        except UnreadableCode:
            return False, 1

    @property
    def error_line(self) -> int | None:
        return self._check[1]

    @property
    def tree(self) -> Program:
        """The syntax tree. It is too large to be kept for a whole class."""
        is_readable, _ = self._check
        return Document(self.code if is_readable else "", self.language).tree

    def release_tokens(self) -> None:
        vars(self).pop("tokens", None)

    @cached_property
    def tokens(self) -> Sequence[Token]:
        try:
            return tokens_of(self.code, self.language)[:_MAX_TOKENS]
        except UnreadableCode:
            return []

    @cached_property
    def kcs_by_line(self) -> dict[int, list[str]]:
        """The KCs on each line. Of its ideas and plans, the one on the fewest lines leads."""
        tags = tags_of(self.tree)

        def looseness(key: str) -> tuple[bool, int]:
            is_telling = kc_of(key).level in (Level.IDEA, Level.PLAN)
            return not is_telling, min(map(len, tags[key])) if is_telling else 0

        return {line: sorted(keys, key=looseness) for line, keys in keys_by_line(tags).items()}

    @cached_property
    def contexts(self) -> PathContexts:
        """Paths through the tree, then neighbouring tokens, which say more of broken code."""
        paths = path_contexts(self.tree, names=False, most=100)
        tokens = [("start", 1), *((t.text, t.line) for t in self.tokens[:_TOKENS_IN_CONTEXTS])]
        pairs = {(a, b): (n, m) for (a, n), (b, m) in pairwise(tokens)}
        if self.error_line:
            pairs["syntax", "error"] = self.error_line, self.error_line
        ids = [(bucket(a), bucket(f"{a} {b}"), bucket(b)) for a, b in pairs]
        return PathContexts(
            np.vstack([paths.ids, *np.array(ids, np.int32)]),
            np.vstack([paths.lines, *np.array([*pairs.values()], np.int32)]),
        )
