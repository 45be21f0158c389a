"""HTML, as Markdown in which its containers are still tags."""

import re
import warnings
from typing import Any

from markdownify import MarkdownConverter

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents.markdown_syntax import FORMATTING
from kcportal.exchange.formats.documents.statements import fenced, formula

_MATHJAX = re.compile(r"\\\((.{1,500}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)
_FRAME = {"[document]", "html", "body"}


class _Converter(MarkdownConverter):
    def get_conv_fn(self, name: str) -> Any:
        if name in _FRAME or name in FORMATTING:
            return super().get_conv_fn(name)  # type: ignore[misc]
        return _as_container

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Keep text from being read as markup, except for MathJax's formulas."""
        pieces = []
        for at, piece in enumerate(_MATHJAX.split(text)):
            if piece:
                pieces.append(formula(piece) if at % 3 else re.sub(r"([\\*_<&\[])", r"\\\1", piece))
        return "".join(pieces)

    def convert_pre(self, element: Any, text: str, parent_tags: set[str]) -> str:
        for line_break in element.find_all("br"):
            line_break.replace_with("\n")
        return f"\n\n{fenced(element.get_text())}\n\n"


def _as_container(element: Any, text: str, parent_tags: set[str]) -> str:
    if not element.attrs and element.name in ("div", "section", "article", "main"):
        return f"\n\n{text}\n\n"
    attributes = (
        f' {name}="{" ".join(element.get_attribute_list(name)).replace(chr(34), "")}"'
        for name in ("class", "hidden", "style", "title")
        if name in element.attrs
    )
    gap = "" if element.name == "summary" else "\n\n"
    return f"\n\n<{element.name}{''.join(attributes)}>{gap}{text.strip()}{gap}</{element.name}>\n\n"


_CONVERTER = _Converter(heading_style="atx", sup_symbol="<sup>", sub_symbol="<sub>")


def markdown_of_html(html: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _CONVERTER.convert(html)
    except RecursionError as error:
        raise Refused("It nests too deeply.") from error
