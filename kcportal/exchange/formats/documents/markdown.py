"""Markdown, with the containers of MyST, Pandoc, Quarto, MkDocs, Kramdown, mdBook and HTML."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from pygments.lexers import get_all_lexers

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents import statements
from kcportal.exchange.formats.documents.html import markdown_of_html
from kcportal.exchange.formats.documents.includes import Includes
from kcportal.exchange.formats.documents.markdown_inline import attributes_in, text_of_inline
from kcportal.exchange.formats.documents.markdown_syntax import FORMATTING, PARSER, TAG
from kcportal.exchange.formats.documents.options import split_options, tags_in
from kcportal.exchange.formats.documents.roles import Role, role_of
from kcportal.exchange.formats.documents.tree import (
    Box,
    Builder,
    Listing,
    Mode,
    Node,
    Output,
    Page,
    dedented,
    tagged,
)
from kcportal.exchange.formats.wording import SOLUTION_TITLE
from recommender.syntax import language_named

_FRONT_MATTER = re.compile(
    r"---\n.{0,5000}?\n---\n|(?:[a-z]+:[^\n]*\n|  - [^\n]*\n){1,9}\n---\n", re.S
)
_TAB = re.compile(r'^( *)===[!+]* (?=".*" *$)', re.MULTILINE)
_INCLUDE = re.compile(
    r"""\{\{ ?#\w*include ([^\s:}]+):?([^\s}]*) ?\}\}|^ *-+8<-+ ["']([^"':]+):?([^"']*)["']""", re.M
)
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_TEMPLATE_TAG = re.compile(r"\{[{%][<%#-]? *(/|end_?)?([\w-]*)(.*)|(\w+)\}\}")
_LOOKS_LIKE_CODE = re.compile(r"[;{:)]$|^\s*\w+ [-+*]?= ", re.MULTILINE)
_CODE_DIRECTIVES = {"code-block": Mode.PRINTED, "code": Mode.PRINTED, "sourcecode": Mode.PRINTED}
_CODE_DIRECTIVES |= {"code-cell": Mode.CELL, "literalinclude": Mode.PRINTED}
_KERNELS = {"pyodide": "python", "ipython": "python", "ipython3": "python"}
_OUTPUT_LANGUAGES = {"output", "error", "null", "none", "plain", "plaintext", "txt", "mermaid"}
_OUTPUT_LANGUAGES |= {"csv", "tsv"}
_MAX_NESTING = 8


def read(path: PurePosixPath, text: str, includes: Includes) -> Page:
    builder = Builder()
    about: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        about = split_options(front[0])[0]
    if about.get("title"):
        builder.heading(0, about["title"])
    Reader(builder, path, includes).read(text)
    address = about.get("permalink") or about.get("path", "")
    language = language_named(about.get("language", ""))
    return Page(path, builder.nodes, address=address, language=language.name if language else "")


def statement_of(text: str, *, is_html: bool = False) -> str:
    """A statement that comes by itself, without what is folded or marked as an answer in it."""
    builder = Builder()
    Reader(builder, PurePosixPath(), Includes({})).read(markdown_of_html(text) if is_html else text)
    return statements.markdown_of(builder.nodes)


class Reader:
    def __init__(
        self, builder: Builder, path: PurePosixPath, includes: Includes, depth: int = 0
    ) -> None:
        if depth > _MAX_NESTING:
            raise Refused("It nests too deeply.")
        self._builder = builder
        self._path = path
        self._includes = includes
        self._depth = depth

    def read(self, text: str) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._closed = {name.lower() for name in re.findall(r"</([\w.:-]+)", text)}
        self._label = ""  # a target, for the heading that follows it
        self._output_from: int | None = None  # the line on which a box of output opened
        self._blocks(SyntaxTreeNode(PARSER.parse(_TAB.sub(r"\1!!! tab ", text))).children)

    def _nested(self, text: str) -> None:
        Reader(self._builder, self._path, self._includes, self._depth + 1).read(text)

    def _blocks(self, nodes: Sequence[SyntaxTreeNode]) -> None:
        for node in nodes:
            if self._output_from is None:
                self._block(node)
            else:
                self._pass_output(node)

    def _block(self, node: SyntaxTreeNode) -> None:
        builder = self._builder
        match node.type:
            case "heading":
                tokens = _inline(node)
                label = attributes_in("".join(re.findall(r"\{#.*", node.children[0].content)))
                builder.heading(
                    int(node.tag[1]), text_of_inline(tokens), label.get("id", self._label)
                )
                self._label = ""
            case "paragraph" if _is_navigation(node):
                pass
            case "paragraph":
                self._paragraph(_inline(node))
            case "fence":
                self._fence(node.info.strip(), node.content)
            case "code_block":
                builder.add(Listing(node.content.rstrip()))
            case "math_block" | "math_block_label" | "amsmath":
                builder.say(statements.formula(node.content, is_displayed=True))
            case "table":
                rows = [row for part in node.children for row in part.children]
                cells = [[text_of_inline(_inline(cell)) for cell in row.children] for row in rows]
                builder.say(statements.table(cells))
            case "html_block" | "tag_line":
                self._html(node)
            case "mark_line":
                self._mark(node.content)
            case "admonition":
                self._admonition(node)
            case "bullet_list" | "ordered_list" | "list_item" | "blockquote":
                names = {
                    "bullet_list": "list",
                    "ordered_list": "numbered list",
                    "list_item": "item",
                }
                self._contain(Box(names.get(node.type, "quote")), node.children)

    def _contain(self, box: Box, nodes: Sequence[SyntaxTreeNode]) -> None:
        self._builder.open(box, closed_by="block")
        self._blocks(nodes)
        self._builder.close("block")

    def _admonition(self, node: SyntaxTreeNode) -> None:
        name, *classes = str(node.attrs.get("class", "")).split()[1:] or ["note"]
        tags = {"folded" if tag.startswith("is-collapsible") else tag for tag in classes}
        tags -= {"collapsible-open", "collapsible-closed"}
        titles = [each for each in node.children if each.type == "admonition_title"]
        title = text_of_inline(_inline(titles[0])) if titles else ""
        self._contain(Box(name, title, tags=tags), node.children)

    def _paragraph(self, tokens: Sequence[Token]) -> None:
        """Add a paragraph, broken off at each tag that opens or closes a container."""
        start = 0
        for at, token in enumerate(tokens):
            if token.type == "html_inline" and self._is_structure(token.content):
                self._builder.say(text_of_inline(tokens[start:at]))
                self._structure(token.content)
                start = at + 1
        self._builder.say(text_of_inline(tokens[start:]))

    # HTML

    def _is_structure(self, html: str) -> bool:
        """Whether it is a comment or a container's tag. One that the text never closes is text."""
        if not (tag := TAG.match(html)):
            return html.startswith("<!--")
        name = tag[2].lower()
        if name not in FORMATTING:
            return name in self._closed or tag[3].endswith("/") or "-" in name or name == "details"
        innermost = self._builder.innermost
        if tag[1]:
            return isinstance(innermost, Box) and innermost.name == name
        return role_of(_box_of(name, attributes_in(tag[3]))) in (Role.SOLUTION, Role.FOLDED)

    def _html(self, node: SyntaxTreeNode) -> None:
        html = re.sub(
            r"<summary\b[^<>]*>(.{0,500}?)</summary>", _as_title, node.content, flags=re.S
        )
        start = 0
        for found in re.finditer(f"{_COMMENT.pattern}|{TAG.pattern}", html, re.DOTALL):
            if self._is_structure(found[0]):
                self._between_tags(html[start : found.start()], node)
                self._structure(found[0])
                start = found.end()
        self._between_tags(html[start:], node)
        box = self._builder.innermost
        if isinstance(box, Box) and not box.children and role_of(box) is Role.OUTPUT and node.map:
            self._output_from = node.map[1] if box.name in self._closed else None

    def _between_tags(self, text: str, node: SyntaxTreeNode) -> None:
        if not text.strip():
            return
        if node.type == "tag_line":
            self._builder.say(text_of_inline(PARSER.parseInline(text)[0].children or []))
        else:
            self._nested(markdown_of_html(text))

    def _structure(self, html: str) -> None:
        builder = self._builder
        if not (tag := TAG.match(html)):
            self._comment(html.removeprefix("<!--").removesuffix("-->"))
            return
        closes, name, attributes = tag[1], tag[2].lower(), attributes_in(tag[3])
        if name == "summary" and isinstance(builder.innermost, Box):
            builder.innermost.title = builder.innermost.title or attributes.get("title", "")
        elif closes:
            builder.close(name)
        elif name in self._closed or (name == "details" and not tag[3].endswith("/")):
            builder.open(_box_of(name, attributes), closed_by=name)

    def _comment(self, text: str) -> None:
        """A comment may be a mark. One that names a region opens it, if another ends it."""
        word = text.strip().casefold()
        if self._builder.mark(text) or not re.fullmatch(r"\w[\w -]{0,40}", word):
            return
        if SOLUTION_TITLE.match(word) or f"/{word}" in self._text.casefold():
            self._builder.mark(f"begin {word}")

    def _pass_output(self, node: SyntaxTreeNode) -> None:
        """Take the lines of a box of output as they stand, once its closing tag has come."""
        box = self._builder.innermost
        first, last = node.map or (0, 0)
        closing = f"</{getattr(box, 'name', '')}"
        ends = [at for at in range(first, last) if closing in self._lines[at].lower()]
        if isinstance(box, Box) and ends:
            lines = [
                *self._lines[self._output_from : ends[0]],
                self._lines[ends[0]].partition("</")[0],
            ]
            text = re.sub(
                r"</?(?:pre|b|code)>|^```.*|\*\*(?=\w)(.*?)\*\*",
                r"\1",
                "\n".join(lines),
                flags=re.M,
            )
            self._builder.add(Output(text))
            self._builder.close(box.name)
            self._output_from = None

    # Lines that are marks

    def _mark(self, line: str) -> None:
        builder = self._builder
        if line.startswith((":::", "///")):
            self._div(line[:3], line.strip(":/ "))
        elif line.startswith("{:") and builder.siblings:
            self._describe_last(attributes_in(line[2:]))
        elif line.startswith("("):
            self._label = line[1:-2]
        elif line.startswith("{") or line.endswith("}}"):
            self._template_tag(line)
        else:
            builder.mark(line)

    def _div(self, fence: str, info: str) -> None:
        if not info:
            self._builder.close(fence)
        elif directive := re.match(r"\{([\w:-]+)\}(.*)|([\w-]+)(?: [| ]*([^{].*))?$", info):
            name, title = directive[1] or directive[3], (directive[2] or directive[4] or "").strip()
            self._builder.open(_directive_box(name, title, {}), closed_by=fence)
        else:
            self._builder.open(_box_of("div", attributes_in(info)), closed_by=fence)

    def _describe_last(self, attributes: dict[str, str]) -> None:
        last = self._builder.siblings[-1]
        tags = tags_in(attributes)
        if isinstance(last, Listing) and tags & _OUTPUT_LANGUAGES:
            self._builder.siblings[-1] = Output(last.code)
        else:
            self._builder.siblings[-1] = tagged(last, tags)

    def _template_tag(self, line: str) -> None:
        if not (tag := _TEMPLATE_TAG.match(line)):
            return
        closes, name, rest, closed = tag.groups()
        attributes = attributes_in(rest or "")
        if closes or closed:
            self._builder.close(f"tag {name or closed}")
        elif name == "figure" and (source := attributes.get("url") or attributes.get("src")):
            self._builder.say(statements.picture(source, attributes.get("alt", "")))
        elif name and re.search(
            rf"[{{%<-] *(?:end_?|/){re.escape(name)}\b|^{re.escape(name)}\}}\}}", self._text, re.M
        ):
            box = Box(name, attributes.get("title", ""))
            box.tags = set(attributes) if name in ("if", "unless") else set()
            self._builder.open(box, closed_by=f"tag {name}")

    # Fences

    def _fence(self, info: str, content: str) -> None:
        content = _INCLUDE.sub(self._included, content)
        directive = re.match(r"\{([\w:-]+)\}(.*)", info)
        if directive and not _is_language(directive[1]):
            self._directive(directive[1], directive[2].strip(), *split_options(content))
            return
        first = re.match(r"[{ .]*([\w+#/-]*+)(?! ?[=:])", info)
        word = first[1].lower() if first and first[1] != "code" else ""
        attributes = attributes_in(info[first.end() :] if first else info)
        if word and not _is_language(word):
            box = _box_of(word, attributes)
            is_bare_code = (
                "```" not in content
                and len(_LOOKS_LIKE_CODE.findall(content)) > content.count("\n") / 3
            )
            self._in_box(box, f"````\n{content}````" if is_bare_code else content)
            return
        options, code = (
            split_options(content) if content.startswith(("#|", "//|")) else ({}, content)
        )
        mode = Mode.CELL if directive else Mode.PRINTED
        self._listing(code, word or attributes.get("lang", ""), attributes | options, mode)

    def _included(self, found: re.Match[str]) -> str:
        return self._includes.code(self._path, found[1] or found[3], found[2] or found[4] or "")

    def _listing(self, code: str, language: str, options: dict[str, str], mode: Mode) -> None:
        language = _KERNELS.get(language, language)
        code = dedented(code)
        node: Node = Output(code)
        if not language or language_named(language):
            caption = options.get("caption") or options.get("title", "")
            node = Listing(code, language, caption, options.get("name", ""), mode)
        self._builder.add(tagged(node, tags_in(options)))

    def _directive(self, name: str, argument: str, options: dict[str, str], content: str) -> None:
        builder = self._builder
        if name == "literalinclude":
            code = self._includes.code(self._path, argument, options.get("lines", ""))
            self._listing(code, options.get("language", ""), options, Mode.PRINTED)
        elif name in _CODE_DIRECTIVES:
            self._listing(content, argument.lower(), options, _CODE_DIRECTIVES[name])
        elif name == "math":
            builder.say(statements.formula(f"{argument}\n{content}", is_displayed=True))
        elif name in ("figure", "image"):
            builder.say(statements.picture(argument, options.get("alt", content[:200])))
        elif name.endswith("-start"):
            name = name.removesuffix("-start")
            builder.open(_directive_box(name, argument, options), closed_by=f"gate {name}")
            self._nested(content)
        elif name.endswith("-end"):
            builder.close(f"gate {name.removesuffix('-end')}")
        else:
            self._in_box(_directive_box(name, argument, options), content)

    def _in_box(self, box: Box, content: str) -> None:
        self._builder.open(box, closed_by=f"fence {self._depth}")
        self._nested(content)
        self._builder.close(f"fence {self._depth}")


def _inline(node: SyntaxTreeNode) -> list[Token]:
    token = node.children[0].token if node.children else None
    return (token and token.children) or []


def _is_navigation(paragraph: SyntaxTreeNode) -> bool:
    """Whether it is only links to other pages of its site, as "Previous | Next" is."""
    parts = [part for inline in paragraph.children for part in inline.children]
    links = [part for part in parts if part.type == "link" and "//" not in str(part.attrs["href"])]
    others = (part for part in parts if part not in links)
    return 1 < len(links) < 6 and all(
        part.type in ("text", "softbreak") and not re.search(r"\w", part.content) for part in others
    )


def _as_title(summary: re.Match[str]) -> str:
    return f'<summary title="{TAG.sub("", summary[1]).replace(chr(34), "")}"/>'


def _box_of(name: str, attributes: dict[str, str]) -> Box:
    titles = (attributes.get(key) for key in ("title", "name", "header", "summary"))
    label = attributes.get("id", "")
    # Quarto says what a div is by how its id starts, as in `#exr-sums`.
    kind = re.match(r"(exr|sol)-", label)
    tags = tags_in(attributes) | set(kind.groups() if kind else ())
    return Box(name, next(filter(None, titles), ""), label, tags)


def _directive_box(name: str, argument: str, options: dict[str, str]) -> Box:
    """A MyST directive's box. A solution's argument is the label of its exercise."""
    if name == "solution":
        return Box(name, label=argument, tags=tags_in(options))
    return Box(
        "tab" if name == "tab-item" else name, argument, options.get("label", ""), tags_in(options)
    )


def _is_language(word: str) -> bool:
    return (
        bool(language_named(word))
        or word in _OUTPUT_LANGUAGES
        or word in _KERNELS
        or word in _lexers()
    )


@cache
def _lexers() -> set[str]:
    return {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}
