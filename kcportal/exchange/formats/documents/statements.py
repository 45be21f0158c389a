"""Writing a part of a tree in the Markdown of statements, which `courses.prose` shows."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from kcportal.exchange.formats.documents.roles import VISIBLE, role_of
from kcportal.exchange.formats.documents.tree import Box, Listing, Node, Output, Paragraph, Section


def markdown_of(nodes: Iterable[Node]) -> str:
    """The text of these nodes, without whatever is not known to be in plain view."""
    return "\n\n".join(filter(None, map(_written, nodes)))


def _written(node: Node) -> str:
    match node:
        case Paragraph(text=text):
            return text
        case Listing(code=text) | Output(text=text):
            return fenced(text)
        case _ if role_of(node) not in VISIBLE:
            return ""
        case Box(name="list" | "numbered list"):
            return _list(node)
        case Section(title=title) | Box(title=title):
            body = markdown_of(node.children)
            return f"**{title.strip('*')}**\n\n{body}" if title and body else body


def _list(box: Box) -> str:
    items = []
    for number, item in enumerate(filter(None, map(_written, box.children)), 1):
        bullet = "- " if box.name == "list" else f"{number}. "
        items.append(bullet + textwrap.indent(item, " " * len(bullet)).lstrip())
    return "\n".join(items)


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}\n{text.strip(chr(10)).rstrip()}\n{fence}" if text.strip() else ""


def code_span(text: str) -> str:
    text = " ".join(text.split())
    return f"`` {text} ``" if "`" in text else f"`{text}`" if text else ""


def formula(latex: str, *, is_displayed: bool = False) -> str:
    if is_displayed:
        lines = filter(str.strip, latex.split("\n"))
        return "$$\n" + "\n".join(lines) + "\n$$"
    return f"${' '.join(latex.split())}$"


def picture(source: str, description: str = "") -> str:
    """A picture, by its path from the page. `formats.pictures` then finds its file."""
    words = " ".join(re.sub(r"[][]", "", description).split())
    return f"![{words}]({source.strip().replace(' ', '%20').replace(')', '%29')})"


def table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows), default=0)
    lines = []
    for row in rows:
        cells = [" ".join(cell.split()).replace("|", r"\|") for cell in row]
        lines.append("| " + " | ".join(cells + [""] * (width - len(row))) + " |")
    return "\n".join([*lines[:1], "|" + " --- |" * width, *lines[1:]]) if width else ""
