"""A paragraph of any Markdown dialect, in the Markdown of statements."""

import re
from collections.abc import Iterable

from markdown_it.token import Token

from kcportal.exchange.formats.documents.markdown_syntax import FORMATTING, TAG
from kcportal.exchange.formats.documents.statements import code_span, formula, picture

_ATTRIBUTE = re.compile(
    r"""([\w-]+(?::[\w-]+)*)(?: ?[=:] ?(?:"([^"]*)"|'([^']*)'|([^\s,}]+)))?|([.#][\w-]+)"""
)
_MARKS = {"em": "*", "strong": "**", "b": "**", "i": "*", "code": "`", "tt": "`", "kbd": "`"}
_OPENING_MARKS = {"br": "\n", "sup": "^", "sub": "_"}
# An index term, a template's tag, or attributes for what stands before them.
_LEFT_OVER = re.compile(
    r"\(\(([^\W\d][\w -]*)\)\)|\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{(?:[#.:]|[\w-]+=[\"'])[^{}]*\}"
)
_REFERENCE = re.compile(r"(?<![\w\]])\[([^][]+)\]\[[a-z][\w-]{2,}\]")  # defined on another page


def attributes_in(text: str) -> dict[str, str]:
    """Attributes as HTML, Pandoc or a template writes them. A bare word or a class is `true`."""
    found = {}
    for name, *values, selector in _ATTRIBUTE.findall(text[:2000]):
        if selector.startswith("#"):
            found["id"] = selector[1:]
        else:
            found[(name or selector[1:]).lower()] = "".join(values) or "true"
    return found


def text_of_inline(tokens: Iterable[Token]) -> str:
    pieces = []
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
            address = address if address.startswith(("http://", "https://")) else ""
            pieces.append("[" if address else "")
        elif token.type == "link_close":
            pieces.append(f"]({address})" if address else "")
        else:
            pieces.append(_piece(token))
    return "".join(pieces).strip()


def _piece(token: Token) -> str:
    match token.type:
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "code_inline":
            return code_span(token.content)
        case "math_inline" | "math_inline_double":
            return formula(token.content)
        case "myst_role" if token.meta["name"] == "math":
            return formula(token.content)
        case "myst_role":
            return token.content.partition(" <")[0]
        case "image":
            return picture(str(token.attrs["src"]), token.content)
        case "html_inline":
            return _tag(token.content)
        case "text":
            return _REFERENCE.sub(
                r"\1", _LEFT_OVER.sub(lambda found: found[1] or "", token.content)
            )
    return _MARKS.get(token.tag, token.content)


def _tag(html: str) -> str:
    """What stands for an element. One that HTML does not have is text, as in `List<String>`."""
    if not (tag := TAG.match(html)):
        return ""
    closes, name, attributes = tag.groups()
    if name == "img":
        found = attributes_in(attributes)
        return picture(found.get("src", ""), found.get("alt", ""))
    if name not in FORMATTING:
        return html
    return _MARKS.get(name) or ("" if closes else _OPENING_MARKS.get(name, ""))
