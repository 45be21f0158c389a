"""Taking students' ids, names and e-mail addresses out of the comments of their code."""

import re
from collections.abc import Collection, Iterable, Mapping

from pygments.lexers import get_lexer_by_name

from kcportal.common.text import folded
from kcportal.courses.highlighting import is_comment
from recommender.syntax import likely_language

_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# All that any language could take for a comment. Only a lexer can tell, and that is slow.
_MAY_BE_A_COMMENT = re.compile(
    r"(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)|(?:\"{3}|'{3})(?s:.*?)(?:\"{3}|'{3}|\Z)"
)
_SHORTEST_OWN_WORD = 2
_SHORTEST_CLASSMATES_WORD = 4
_REMOVED = "[removed]"


class Anonymiser:
    """Knows all that a log calls each of its students. A comment may name a partner too."""

    def __init__(self, identities: Mapping[str, Collection[str]]) -> None:
        self._own = {student: _words_in(names) for student, names in identities.items()}
        everyone = {word for words in self._own.values() for word in words}
        self._classmates = {word for word in everyone if len(word) >= _SHORTEST_CLASSMATES_WORD}

    def without_identities(self, code: str, student: str) -> str:
        """The code with its comments cleaned. All else, and every line, stays in its place."""
        suspects = "\n".join(_MAY_BE_A_COMMENT.findall(code))
        if self._cleaned(suspects, student) == suspects:
            return code
        lexer = get_lexer_by_name(likely_language(code))
        pieces = (
            self._cleaned(text, student) if is_comment(kind) else text
            for _, kind, text in lexer.get_tokens_unprocessed(f"{code}\n")
        )
        return "".join(pieces).removesuffix("\n")

    def _cleaned(self, comment: str, student: str) -> str:
        own = self._own.get(student, ())

        def cleaned_word(found: re.Match[str]) -> str:
            word = folded(found[0])
            return _REMOVED if word in own or word in self._classmates else found[0]

        return _WORD.sub(cleaned_word, _ADDRESS.sub(_REMOVED, comment))


def _words_in(names: Iterable[str]) -> set[str]:
    """The words of ids and names, each also run together. An address's domain is nobody's name."""
    words = set()
    for name in names:
        parts = _WORD.findall(folded(name).partition("@")[0])
        words |= {*parts, "".join(parts)}
    return {word for word in words if len(word) >= _SHORTEST_OWN_WORD}
