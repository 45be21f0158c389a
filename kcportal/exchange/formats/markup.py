"""JSON, XML and HTML, as several formats hold them."""

import io
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from bs4 import BeautifulSoup, Tag
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from kcportal.common.errors import Refused
from recommender.syntax.source import MAX_CHARACTERS

_MAX_XML_DEPTH = 50
_BLOCKS = "p br div li pre tr ul ol table h1 h2 h3 h4 h5 h6".split()
_BEFORE = dict.fromkeys(_BLOCKS, "\n") | {"td": " ", "th": " ", "sup": "^", "sub": "_"}


class NotJson(Refused):
    pass


def from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError as error:
        raise Refused("It nests too deeply.") from error
    except ValueError as error:
        raise NotJson(f"It is not valid JSON ({error}).") from error


def xml_elements(text: str) -> Iterator[tuple[int, Element]]:
    """The elements, each with its depth as soon as it is whole. The root comes last, at depth 0."""
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > _MAX_XML_DEPTH:
                raise Refused(f"It nests more than {_MAX_XML_DEPTH} levels deep.")
            if event == "end":
                yield depth, element
    except DefusedXmlException as error:
        raise Refused("It defines XML entities, which are not allowed.") from error
    except ParseError as error:
        raise Refused(f"It is not valid XML ({error}).") from error


def from_xml(text: str) -> Element:
    return next(element for depth, element in xml_elements(text) if not depth)


@contextmanager
def laid_out_as(name: str) -> Iterator[None]:
    """Lets a reader take a format's fields for granted."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise Refused(f"It is not laid out as {name} is.") from error


def from_html(html: str, within: str | None = None, without: Sequence[str] = ()) -> str:
    """The text, with a line for each block. Pictures embedded in it are dropped."""
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(
            re.sub(r"data:[\w/+.-]{1,50};base64,[\w+/=]*", "", html)[:MAX_CHARACTERS], "html.parser"
        )
    for hidden in soup.find_all(without) if without else []:
        hidden.extract()
    lines = []
    for part in soup.find_all(within, limit=5) if within else [soup]:
        for node in part.descendants:
            if isinstance(node, Tag):
                lines.append(_BEFORE.get(node.name, ""))
            elif node.parent and node.parent.name not in ("script", "style"):
                after_block = getattr(node.previous_sibling, "name", None) in _BLOCKS
                lines.append("\n" * after_block + node.get_text())
    return re.sub(r"\n\s*\n", "\n", "".join(lines)).strip()
