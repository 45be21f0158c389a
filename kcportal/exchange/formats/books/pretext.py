"""PreTeXt. Only files of the upload are included, and each of them once."""

import posixpath
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from kcportal.common.errors import Refused
from kcportal.exchange.formats.books.blocks import (
    MAX_PAGE_BYTES,
    Block,
    ExerciseEnd,
    ExerciseStart,
    Heading,
    Listing,
    Page,
    Prose,
    SolutionStart,
)
from kcportal.exchange.formats.markup import from_xml
from kcportal.exchange.records import Skip
from kcportal.uploads.files import File

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_CHAPTERS = ("chapter", "appendix")
_DIVISIONS = (*_CHAPTERS, "section", "subsection", "subsubsection", "exercises", "paragraphs")
_EXERCISES = ("exercise", "activity", "project")
_HIDDEN = ("solution", "answer", "hint", "feedback")
_QUIZZES = ("choices", "matches", "cardsort", "areas", "fillin", "var", "response")
_PASSED_OVER = ("tests", "idx", "figure", "table", "frontmatter", "docinfo", "title", "caption")
_LISTS = ("ol", "ul", "dl")
_MAX_NESTING = 120


class Book:
    """Reads a root file, and all that it includes, into a page for each file."""

    def __init__(self, files: Mapping[PurePosixPath, File]) -> None:
        self._files = files
        self.pages: dict[PurePosixPath, Page] = {}
        self.faults: list[Skip] = []
        self._chapter = ""

    def read(self, path: PurePosixPath, depth: int = 0) -> None:
        if path in self.pages or path not in self._files:
            return
        self.pages[path] = Page(path, [])
        try:
            root = from_xml(self._files[path].text(MAX_PAGE_BYTES))
            self._add(root, path, depth)
        except Refused as reason:
            self.faults.append(Skip(str(path), str(reason)))

    def _add(self, element: Element, path: PurePosixPath, depth: int) -> None:
        if depth > _MAX_NESTING:
            raise Refused("It nests too deeply.")
        blocks = self.pages[path].blocks
        title = _text(element.find("title"))
        if element.tag in _CHAPTERS:
            self._chapter = title
            blocks.append(Heading(0, title))
        elif element.tag in _DIVISIONS:
            blocks.append(Heading(depth, title or element.tag.title()))
        self.pages[path] = self.pages[path]._replace(
            chapter=self.pages[path].chapter or self._chapter
        )

        if element.tag == _INCLUDE:
            self.read(
                PurePosixPath(posixpath.normpath(path.parent / element.get("href", ""))), depth + 1
            )
        elif element.tag in _EXERCISES:
            blocks += _exercise(element)
        elif element.tag in ("p", "program", "pre", "listing"):
            blocks += _blocks(element)
        elif element.tag not in _PASSED_OVER:
            for child in element:
                self._add(child, path, depth + 1)


def _exercise(element: Element) -> Iterator[Block]:
    if not len(element) or any(part.tag in _QUIZZES for part in element.iter()):
        return
    yield ExerciseStart(_text(element.find("title")), _name(element))
    for part in element:
        # A program beside the statement is what students start from.
        for block in _blocks(part) if part.tag != "blocks" else ():
            is_starter = part.tag == "program" and isinstance(block, Listing)
            yield block._replace(is_starter=True) if is_starter else block  # type: ignore[call-arg]
    yield SolutionStart()
    for part in element.iter("solution"):
        yield from (block for child in part for block in _blocks(child))
    if lines := [
        line for block in element.iterfind("blocks/block") for line in _right_lines(block)
    ]:
        yield Listing("\n".join(lines))
    yield ExerciseEnd()


def _right_lines(block: Element) -> list[str]:
    """The correct lines of one block of a Parsons puzzle."""
    lines = [*block.iterfind("cline"), *block.iterfind("choice[@correct='yes']/cline")]
    return [] if block.get("correct") == "no" else [line.text or "" for line in lines]


def _blocks(element: Element) -> Iterator[Block]:
    if element.tag == "program":
        code = element.findtext("code") or element.findtext("input") or element.text or ""
        yield Listing(_code(code), element.get("language", ""), name=_name(element))
    elif element.tag == "pre":
        yield Listing(_code("".join(element.itertext())))
    elif element.tag == "p":
        yield from _paragraph(element)
    elif element.tag in _LISTS and element.find(".//program") is None:
        items = [_text(item) for item in element.iterfind("li")]
        if element.tag == "ol":
            yield from (Prose(item, is_numbered=True) for item in items)
        else:
            yield Prose("\n".join(f"- {item}" for item in items))
    elif element.tag in ("line", "line_block"):
        yield Prose(_text(element))
    elif element.tag not in (*_HIDDEN, *_PASSED_OVER):
        caption = _text(element.find("caption")) or _text(element.find("title"))
        for block in (block for child in element for block in _blocks(child)):
            yield block._replace(caption=caption) if isinstance(block, Listing) else block


def _paragraph(element: Element) -> Iterator[Block]:
    """Its text, broken off for each list or program in it."""
    text = element.text or ""
    for child in element:
        if child.tag in (*_LISTS, "program", "pre"):
            yield from [Prose(" ".join(text.split()))] if text.strip() else []
            yield from _blocks(child)
            text = ""
        elif child.tag != "idx":
            text += "".join(child.itertext())
        text += child.tail or ""
    if text.strip():
        yield Prose(" ".join(text.split()))


def _name(element: Element) -> str:
    return element.get("label") or element.get(_XML_ID, "")


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _code(text: str) -> str:
    return textwrap.dedent(text).strip("\n").rstrip()
