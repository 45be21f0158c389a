"""Markdown, with the ways in which courses mark an exercise in it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kcportal.exchange.formats.books.blocks import (
    Block,
    ExerciseEnd,
    ExerciseStart,
    Heading,
    Listing,
    Prose,
    SolutionStart,
)
from kcportal.exchange.formats.markup import from_html
from recommender.syntax import language_named

# Inline markup stays as it was written, which reads well as text.
_PARSER = MarkdownIt("commonmark").disable("inline")
_FRONT_MATTER = re.compile(r"---\n(.{0,5000}?)\n---\n", re.DOTALL)
_TITLE = re.compile(r"^title: *['\"]?(.*?)['\"]?$", re.MULTILINE)
# A tag of the course's own, or a fenced div, on a line by itself.
_BOX_LINE = re.compile(
    r"^ {0,3}(</?(\w+-[\w-]+|details|exercise|solution)\b[^\n]*>|:{3,}.*) *$", re.MULTILINE
)
_TAG = re.compile(r"<(/?)([\w-]+)([^<>]*)>")
_DIV = re.compile(r":{3,} *[{. ]*([\w-]*)")
_NAME = re.compile(r"""\b(?:name|title)=(["'])(.*?)\1""")
_EXERCISE = re.compile(r"(^|-)(exercise|challenge)$")
_SOLUTION = re.compile(r"solution|answer|spoiler", re.IGNORECASE)
_OPTIONS = re.compile(r"(:[\w-]+:.*\n)*")
_PICTURE_OR_LINK = re.compile(r"(!?)\[([^][]*)\](?:\([^()]*\)|\[[a-z][a-z-]{2,}\](?![`\[]))")
_MAX_NESTING = 5


def blocks_of(text: str) -> list[Block]:
    blocks: list[Block] = []
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        blocks += [Heading(0, title) for title in _TITLE.findall(front[1])[:1]]
    return blocks + list(_Reader().read(text))


def as_statement(text: str) -> str:
    """Markdown without pictures, link targets and the marks of headings."""
    parts = []
    for block in blocks_of(text):
        if isinstance(block, Listing) and (
            not block.language or language_named(block.language) or block.language == "text"
        ):
            parts.append(f"```\n{block.code}\n```")
        elif isinstance(block, Listing):  # a box of the site's own, such as a note
            parts.append(block.code)
        elif isinstance(block, Heading | Prose):
            parts.append(block.text)
    return "\n\n".join(parts)


class _Reader:
    def __init__(self, depth: int = 0) -> None:
        self._depth = depth
        self._divs: list[str] = []
        self._in_exercise = False
        self._in_output = False

    def read(self, text: str) -> Iterator[Block]:
        # Without an empty line after it, a tag would swallow what it holds.
        tokens = _PARSER.parse(_BOX_LINE.sub(r"\n\1\n", text))
        for at, token in enumerate(tokens):
            if token.type == "fence":
                yield from self._fence(token)
            elif token.type == "html_block":
                yield from self._html(token.content)
            elif token.type == "inline" and tokens[at - 1].type == "heading_open":
                yield Heading(int(tokens[at - 1].tag[1]), token.content)
            elif token.type == "inline" and (div := _DIV.match(token.content)):
                yield from self._div(div[1])
            elif self._in_output and not self._in_exercise:
                continue
            elif token.type == "code_block":
                yield Listing(token.content.rstrip())
            elif token.type == "inline":
                item = tokens[at - 2]
                is_item = item.type == "list_item_open"
                words = _PICTURE_OR_LINK.sub(lambda link: "" if link[1] else link[2], token.content)
                is_numbered = is_item and bool(item.info) and item.level == 1
                yield Prose(f"- {words}" if is_item and not is_numbered else words, is_numbered)

    def _fence(self, token: Token) -> Iterator[Block]:
        first, *others = re.findall(r"[\w+#-]+", token.info) or [""]
        is_directive = token.info.startswith("{")
        content = _OPTIONS.sub("", token.content, count=1) if is_directive else token.content
        if is_directive and first in ("exercise", "solution") and self._depth < _MAX_NESTING:
            yield ExerciseStart() if first == "exercise" else SolutionStart()
            yield from _Reader(self._depth + 1).read(content)
            if first == "solution":
                yield ExerciseEnd()
        elif is_directive and first.startswith("code"):
            yield Listing(content.rstrip(), "".join(others[:1]))
        else:
            yield Listing(content.rstrip(), first)

    def _html(self, html: str) -> Iterator[Block]:
        tag = _TAG.match(html.lstrip())
        closes, name, attributes = tag.groups() if tag else ("", "", "")
        if _EXERCISE.search(name):
            self._in_exercise = not closes
            titles = [title for _, title in _NAME.findall(attributes)]
            yield ExerciseEnd() if closes else ExerciseStart(*titles[:1])
        elif "output" in name:
            self._in_output = not closes
        elif not closes and _SOLUTION.search(
            html[:200] if name == "summary" else name + attributes
        ):
            yield SolutionStart()
        elif name == "details" and not closes:
            yield SolutionStart()  # whatever is folded away is not for the statement
        elif words := from_html(html):
            yield Prose(words)

    def _div(self, name: str) -> Iterator[Block]:
        if name:
            self._divs.append(name)
        if _EXERCISE.search(name):
            yield ExerciseStart()
        elif _SOLUTION.search(name):
            yield SolutionStart()
        elif not name and self._divs and _EXERCISE.search(self._divs.pop()):
            yield ExerciseEnd()
