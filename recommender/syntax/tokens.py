"""The leaves of a program's syntax tree, which even broken code has."""

from typing import NamedTuple

from recommender.syntax.languages import LANGUAGES
from recommender.syntax.source import tidy
from recommender.syntax.translator import spelling

_WHOLE = {"string", "string_literal", "char_literal", "character_literal", "template_string"}


class Token(NamedTuple):
    text: str
    sort: str  # "variable", "call", "string", "number", "indent" or "sign"
    line: int


def tokens_of(code: str, language: str) -> list[Token]:
    """A program's tokens, without comments.

    Where indentation has a meaning, a line starts with its depth.
    """
    has_indentation = not LANGUAGES[language].has_block_scope
    tokens: list[Token] = []
    pending = [(LANGUAGES[language].translator().read(tidy(code), may_give_up=True), 0)]
    while pending:
        syntax, depth = pending.pop()
        kind = syntax.type
        if syntax.child_count and kind not in _WHOLE and "comment" not in kind:
            pending += [(child, depth + (kind == "block")) for child in reversed(syntax.children)]
            continue
        if "comment" in kind or syntax.is_missing or not (text := spelling(syntax).strip()):
            continue
        line = syntax.start_point[0] + 1
        sort = "sign"
        if kind in _WHOLE:
            sort = "string"
            text = text.replace("'", '"') if has_indentation else text
        elif text[0].isdigit():
            sort = "number"
        elif kind.endswith("identifier"):
            following = syntax.next_sibling
            is_called = following and following.type in ("argument_list", "arguments")
            is_member = syntax.prev_sibling and syntax.prev_sibling.type in (".", "->")
            sort = "call" if is_called or is_member or kind == "type_identifier" else "variable"
        if has_indentation and (not tokens or tokens[-1].line < line):
            tokens.append(Token("\t" * depth, "indent", line))
        tokens.append(Token(text, sort, line))
    return tokens
