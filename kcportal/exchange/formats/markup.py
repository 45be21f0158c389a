"""JSON, XML and HTML, as several formats hold them."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from kcportal.common.errors import Refused

_MAX_XML_DEPTH = 50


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
