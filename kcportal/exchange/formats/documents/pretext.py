"""PreTeXt. Only files of the upload are included, and each of them once."""

import textwrap
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from kcportal.exchange.formats.documents import statements
from kcportal.exchange.formats.documents.chapters import Chapters
from kcportal.exchange.formats.documents.options import tags_in
from kcportal.exchange.formats.documents.tree import (
    CHAPTER,
    Box,
    Builder,
    Listing,
    Mode,
    Output,
    dedented,
    tagged,
)
from kcportal.exchange.formats.markup import from_xml

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_LEVELS = {
    "chapter": CHAPTER,
    "appendix": CHAPTER,
    "section": 2,
    "subsection": 3,
    "subsubsection": 4,
}
_LEVELS |= {"exercises": 4, "solutions": 4, "paragraphs": 5}
_WRAPPERS = {"pretext", "book", "article", "part", "backmatter", "preface", "sidebyside", "stack"}
_WRAPPERS |= {"exercisegroup", "reading-questions", "subexercises", "worksheet", "page"}
_BOXES = {"ol": "numbered list", "ul": "list", "dl": "list", "li": "item", "areas": "quiz"}
_BOXES |= {"response": "quiz", "var": "quiz"}
_BLOCKS = {"ol", "ul", "dl", "program", "pre", "cd", "me", "men", "md", "image", "console"}
_AROUND_CODE = {"exploration", "task", "title", "c", "statement", "program", "input", "code"}
_MARKS = {"em": "*", "term": "*", "alert": "**", "title": "**", "q": '"'}


class Reader:
    def __init__(self, chapters: Chapters, path: PurePosixPath, builder: Builder) -> None:
        self._chapters = chapters
        self._path = path
        self._builder = builder

    def read(self, text: str) -> None:
        root = from_xml(text)
        self._chapters.pages[self._path].address = f"{_label(root)}.html" if _label(root) else ""
        self._add(root)

    def _add(self, element: Element, caption: str = "") -> None:
        builder = self._builder
        match element.tag:
            case "title" | "caption" | "idx":
                pass
            case "p" | "line" | "li" if element.find("p") is None:
                self._paragraph(element)
            case "program":
                self._program(element, caption)
            case "pre" | "cd":
                builder.add(Listing(_verbatim(element)))
            case "console":
                builder.add(Output(_verbatim(element)))
            case "me" | "men" | "md":
                builder.say(statements.formula("".join(element.itertext()), is_displayed=True))
            case "image":
                builder.say(statements.picture(element.get("source", ""), _inline(element)))
            case "tabular":
                builder.say(
                    statements.table([list(map(_inline, row)) for row in element.iter("row")])
                )
            case "blocks":
                builder.add(Box("solution", children=[_solution_of_puzzle(element)]))
            case tag if tag == _INCLUDE:
                self._chapters.include(self._path, element.get("href", ""), builder)
            case _:
                self._container(element)

    def _container(self, element: Element) -> None:
        title = _inline(element.find("title")).strip("*")
        tag = element.tag
        name = "listing" if _only_shows_code(element) else _BOXES.get(tag, tag)
        if tag in _LEVELS:
            if _LEVELS[tag] == CHAPTER:
                self._chapters.begin(self._path, title)
            self._builder.heading(_LEVELS[tag], title or tag.title(), _label(element))
        elif tag not in _WRAPPERS:
            tags = tags_in({"component": element.get("component", "")})
            self._builder.open(Box(name, title, _label(element), tags), closed_by=tag)
        caption = _inline(element.find("caption")) or (title if name == "listing" else "")
        for child in element:
            self._add(child, caption)
        self._builder.close(tag)

    def _paragraph(self, element: Element) -> None:
        """Add a paragraph's text, breaking it off at each list or program."""
        builder = self._builder
        if element.tag == "li":
            builder.open(Box("item"), closed_by="li")
        text = element.text or ""
        for child in element:
            if child.tag in _BLOCKS or child.tag in _BOXES or child.tag == "fillin":
                builder.say(" ".join(text.split()))
                self._add(child)
                text = ""
            else:
                text += _marked(child)
            text += child.tail or ""
        builder.say(" ".join(text.split()))
        builder.close(element.tag)

    def _program(self, element: Element, caption: str) -> None:
        parts = [part for part in element if part.tag in ("preamble", "code", "input", "postamble")]
        code = "\n".join(self._text(part).strip("\n").rstrip() for part in parts or [element])
        box = self._builder.innermost
        # A program beside the statement is what students start from.
        is_starter = isinstance(box, Box) and box.name in (
            "exercise",
            "activity",
            "project",
            "task",
        )
        mode = Mode.EDITOR if is_starter else Mode.PRINTED
        listing = Listing(
            textwrap.dedent(code).strip("\n"),
            element.get("language", ""),
            caption,
            _label(element),
            mode,
        )
        self._builder.add(tagged(listing, tags_in({"component": element.get("component", "")})))

    def _text(self, part: Element) -> str:
        names = (each.get("href", "") for each in part.iterfind(_INCLUDE))
        included = "\n".join(self._chapters.includes.code(self._path, name) for name in names)
        return included or part.text or ""


def _only_shows_code(element: Element) -> bool:
    """Whether an exploration or its task asks nothing. Books use them for tabs of listings."""
    tags = {each.tag for each in element.iter()}
    return element.tag in ("exploration", "task") and {"program"} <= tags <= _AROUND_CODE


def _solution_of_puzzle(puzzle: Element) -> Listing:
    lines = [line for block in puzzle.iterfind("block") for line in _right_lines(block)]
    pieces = (each for each in puzzle.iter() if each.find("cline") is not None)
    blocks = ("\n".join(line.text or "" for line in each.iterfind("cline")) for each in pieces)
    return Listing("\n".join(lines), mode=Mode.EDITOR, blocks=tuple(blocks))


def _right_lines(block: Element) -> list[str]:
    """The correct lines of one block of a Parsons puzzle."""
    lines = [*block.iterfind("cline"), *block.iterfind("choice[@correct='yes']/cline")]
    return [] if block.get("correct") == "no" else [line.text or "" for line in lines]


def _inline(element: Element | None) -> str:
    if element is None:
        return ""
    pieces = (_marked(child) + (child.tail or "") for child in element)
    return " ".join(f"{element.text or ''}{''.join(pieces)}".split())


def _marked(element: Element) -> str:
    match element.tag:
        case "c":
            return statements.code_span("".join(element.itertext()))
        case "m":
            return statements.formula("".join(element.itertext()))
        case "url" if element.get("href", "").startswith("http"):
            return f"[{_inline(element) or element.get('href')}]({element.get('href')})"
        case "idx" | "fn":
            return ""
    mark = _MARKS.get(element.tag, "")
    return f"{mark}{_inline(element)}{mark}"


def _label(element: Element) -> str:
    return element.get("label") or element.get(_XML_ID, "")


def _verbatim(element: Element) -> str:
    lines = [line.text or "" for line in element.iterfind("cline")]
    return dedented("\n".join(lines) or "".join(element.itertext()))
