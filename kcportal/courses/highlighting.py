import threading
from typing import Any

from cachetools import LRUCache, cached
from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from recommender.syntax.source import split_lines

_CHARACTERS_KEPT = 5_000_000


@cached(
    LRUCache(_CHARACTERS_KEPT, getsizeof=lambda lines: 1 + sum(map(len, lines))),
    lock=threading.Lock(),
)
def highlighted_lines(code: str, language: str) -> list[SafeString]:
    """One piece of HTML for each line, numbered as the parser numbers them."""
    lexer = get_lexer_by_name(language, stripnl=False)
    html = highlight(code, lexer, HtmlFormatter(nowrap=True))
    return [mark_safe(line) for line in split_lines(html)]


def is_comment(kind: Any) -> bool:
    """Whether a Pygments token is a comment or a docstring. It counts C's directives among them."""
    is_directive = kind in Comment.Preproc or kind in Comment.PreprocFile
    return (kind in Comment and not is_directive) or kind in String.Doc
