"""reStructuredText, with Runestone's and Sphinx's directives."""

import html
import posixpath
import re
import textwrap
from pathlib import PurePosixPath
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, states

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents import statements
from kcportal.exchange.formats.documents.includes import Files, Includes
from kcportal.exchange.formats.documents.markdown_syntax import TAG
from kcportal.exchange.formats.documents.options import split_options, tags_in
from kcportal.exchange.formats.documents.roles import Role, is_known, role_of
from kcportal.exchange.formats.documents.tree import (
    Box,
    Builder,
    Listing,
    Mode,
    Output,
    Page,
    dedented,
    tagged,
)
from kcportal.exchange.formats.markup import laid_out_as
from recommender.syntax import language_named

_PROGRAMS = ("activecode", "actex", "codelens")
_LISTINGS = ("code-block", "sourcecode", "code", "code-cell", "literalinclude")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]+\| +)?(\w[\w.:+-]{0,60}?) ?::")
_SUBSTITUTION = re.compile(r"^ *\.\. \|([^|\n]+)\| +(\w+)::(.*(?:\n+ +\S.*)*)", re.MULTILINE)
_INLINE = re.compile(
    r"``(?P<literal>.+?)``(?!`)"
    r"|:(?P<role>[\w:-]{1,30}):`(?P<content>[^`]*)`"
    r"|`(?P<words>[^`<]+?)\s*(?:<(?P<target>[^`]*)>)?`__?"
    r"|(?<![\w|])\|(?P<name>[^\W\d][\w .()-]{0,60}[\w)])\|_{0,2}|\\ "
    r"|(?P<dash>(?<=\w)---(?=[\w ])|(?<=\w )---(?= \w))"
    r"| ?\[(?:\*|#\w{0,40}|\d{1,3})\]_(?: (?=[.,]))?(?!\w)",  # the mark of a footnote
    re.DOTALL,
)
_ROLES = {"sup": "^{}", "sub": "_{}", "code": "`{}`", "skipreading": ""}
_FORMATTING = re.compile(r"</?(code|b|strong|i|em|br|p|pre) ?/?>", re.IGNORECASE)
_PICTURE = re.compile(r'<img [^<>]{0,200}?src="([^"<>]{1,300})"[^<>]{0,300}>', re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#x[\da-fA-F]{2,4};?|#\d{2,5};?|(?:lt|gt|amp|quot);)")
_HREF = re.compile(r'href="(https?://[^"\s()]+)"')
_MARKS = {"code": "``", "b": "**", "strong": "**", "i": "*", "em": "*"}
_TOCTREE = re.compile(r"^\.\. toctree::.*\n((?:[ \t].*\n|\n)*)", re.MULTILINE)
_DISTRACTOR = re.compile(r"[ \t]{0,20}(?:// ?)?# ?(?:distractor|paired).*")
_MAX_NESTING = 12


class _Found(nodes.Element):
    """A directive, with its `name`, `argument` and `text`. Its content is not yet parsed."""


class _AnyDirective(rst.Directive):
    """Stands in for every directive, so that docutils acts on none and takes any option."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        text = textwrap.dedent("\n".join(self.content[bool(argument) :])).strip("\n")
        return [_Found(name=self.name.lower(), argument=argument, text=text)]


class _PlainText(states.Inliner):
    """Skips inline markup, whose parsing takes most of the time and can be made quadratic."""

    def init_customizations(self, settings: Any) -> None:
        """Borrow the patterns that link targets need. docutils cannot build them for a subclass."""
        usual: Any = states.Inliner()
        usual.init_customizations(settings)
        self.patterns = usual.patterns

    def parse(self, text: str, *_: Any) -> Any:
        return [nodes.Text(text)], []


def read(path: PurePosixPath, text: str, includes: Includes) -> Page:
    for name in set(_DIRECTIVE.findall(text)):
        directives.register_directive(name.lower(), _AnyDirective)
    reader = _Reader(path, text, includes)
    try:
        with laid_out_as("reStructuredText"):
            reader.parse(text)
    except RecursionError as error:
        raise Refused("It nests too deeply.") from error
    return Page(path, reader.builder.nodes)


def listed_in(path: PurePosixPath, text: str, files: Files) -> list[PurePosixPath]:
    """The pages that its tables of contents name, as far as they are in the upload."""
    entries = (line.strip() for toc in _TOCTREE.findall(f"{text}\n") for line in toc.split("\n"))
    names = (entry.rpartition("<")[2].rstrip(">").removesuffix(".rst") for entry in entries)
    paths = (PurePosixPath(posixpath.normpath(f"{path.parent}/{name}.rst")) for name in names)
    return [each for each in paths if each in files]


class _Reader:
    def __init__(self, path: PurePosixPath, text: str, includes: Includes) -> None:
        self.builder = Builder()
        self._path = path
        self._includes = includes
        self._depth = 0
        self._settings = frontend.get_default_settings(rst.Parser)
        self._settings.file_insertion_enabled = self._settings.raw_enabled = False
        self._settings.report_level = self._settings.halt_level = 5
        self._substitutions = {
            name.casefold(): _substitute(body)
            for name, kind, body in _SUBSTITUTION.findall(text)
            if kind in ("raw", "replace")
        }

    def parse(self, text: str) -> None:
        if self._depth > _MAX_NESTING:
            raise Refused("It nests too deeply.")
        document = utils.new_document("page", self._settings)
        rst.Parser(inliner=_PlainText()).parse(text, document)
        self._depth += 1
        self._children(document, level=100 * (self._depth - 1))
        self._depth -= 1

    def _children(self, parent: nodes.Element, level: int) -> None:
        builder = self.builder
        for node in parent.children:
            match node:
                case _Found():
                    self._directive(node["name"], node["argument"], *split_options(node["text"]))
                case nodes.title():
                    builder.heading(level, self._inline(node.astext()), "".join(parent["ids"][:1]))
                case nodes.literal_block() | nodes.doctest_block():
                    builder.add(Listing(node.astext()))
                case nodes.paragraph() | nodes.term():
                    builder.say(self._inline(node.astext()))
                case nodes.line_block():
                    builder.add(Output(node.astext()))
                case nodes.table():
                    rows = node.findall(nodes.row)
                    builder.say(
                        statements.table(
                            [[self._inline(c.astext()) for c in r.children] for r in rows]
                        )
                    )
                case nodes.comment():
                    builder.mark(node.astext())
                case nodes.bullet_list() | nodes.enumerated_list() | nodes.list_item():
                    names = {"bullet_list": "list", "enumerated_list": "numbered list"}
                    builder.open(Box(names.get(node.tagname, "item")), closed_by="block")
                    self._children(node, level)
                    builder.close("block")
                case nodes.system_message() | nodes.substitution_definition() | nodes.field_list():
                    pass
                case nodes.Element():
                    self._children(node, level + isinstance(node, nodes.section))

    def _directive(self, name: str, argument: str, options: dict[str, str], text: str) -> None:
        builder = self.builder
        if name in _LISTINGS:
            self._listing(name, argument, options, text)
        elif name in _PROGRAMS:
            self._program(name, argument, options, text)
        elif name == "parsonsprob":
            self._puzzle(argument, options, text)
        elif name == "math":
            builder.say(statements.formula(f"{argument}\n{text}", is_displayed=True))
        elif name in ("image", "figure"):
            builder.say(
                statements.picture(argument, options.get("alt") or self._inline(text[:200]))
            )
        else:
            # Runestone's directives take a name, and those of docutils a title.
            is_titled = name in ("tab", "admonition", "topic", "sidebar", "dropdown", "collapse")
            title = options.get("showtitle") or (argument if is_titled else "")
            tags = tags_in(options) | set(
                re.findall(r"[\w-]+", argument) if name in ("only", "container") else ()
            )
            box = Box(name, self._inline(title), "" if is_titled else argument, tags)
            if not is_known(box) and language_named(argument):  # a book's own kind of listing
                box.label = ""
                box.children.append(Listing(dedented(text), argument))
                text = ""
            is_prose = role_of(box) not in (Role.REMOVED, Role.QUIZ)
            self._in_box(box, text if is_prose else "")

    def _in_box(self, box: Box, text: str, *after: Box) -> None:
        self.builder.open(box, closed_by=f"directive {self._depth}")
        if text.strip():
            self.parse(textwrap.dedent(text))
        self.builder.close(f"directive {self._depth}")
        box.children += after

    def _listing(self, name: str, argument: str, options: dict[str, str], text: str) -> None:
        if name == "literalinclude":
            text = self._includes.code(self._path, argument, options.get("lines", ""))
            argument = options.get("language", "")
        is_program = not argument or language_named(argument)
        node = (
            Listing(dedented(text), argument, options.get("caption", ""))
            if is_program
            else Output(dedented(text))
        )
        self.builder.add(tagged(node, tags_in(options)))

    def _program(self, name: str, label: str, options: dict[str, str], text: str) -> None:
        """A statement stands above `~~~~`, a hidden prefix above `^^^^`, and tests below `====`."""
        *above, below = _split(text, "~")
        shown = re.split(r"^[ \t#/]*===[=!]", below, maxsplit=1, flags=re.MULTILINE)[0]
        code = re.sub(r"^[ \t]*\^\^\^!.*\n", "", _split(shown, r"\^")[-1], flags=re.MULTILINE)
        listing = Listing(
            dedented(code),
            options.get("language", ""),
            options.get("caption", ""),
            label,
            Mode.EDITOR,
        )
        tags = tags_in(options)
        if above or name == "actex":
            box = Box("exercise", listing.caption, label, tags - {"hidecode"})
            self._in_box(box, "\n".join(above), Box("starter", children=[listing]))
        else:
            self.builder.add(tagged(listing, tags))

    def _puzzle(self, label: str, options: dict[str, str], text: str) -> None:
        """A Parsons puzzle lists its solution's blocks in order, among some wrong ones."""
        *statement, code = _split(text, "-")
        blocks = _split(code, "=") if "=====" in code else code.split("\n")
        blocks = [_unescaped(each).strip("\n") for each in blocks if each.strip()]
        right = [each for each in blocks if not _DISTRACTOR.search(each)]
        solution = Listing(
            dedented("\n".join(right)),
            options.get("language", ""),
            mode=Mode.EDITOR,
            blocks=tuple(_DISTRACTOR.sub("", each) for each in blocks),
        )
        self._in_box(
            Box("exercise", label=label),
            _without_html(statement),
            Box("solution", children=[solution]),
        )

    def _inline(self, text: str) -> str:
        return " ".join(_INLINE.sub(self._piece, text).split())

    def _piece(self, found: re.Match[str]) -> str:
        if found["literal"]:
            return statements.code_span(found["literal"])
        if found["dash"]:
            return "—"
        if found["role"] == "math":
            return statements.formula(found["content"])
        if found["role"]:
            return _ROLES.get(found["role"], "{}").format(
                found["content"].partition("<")[0].strip()
            )
        if (found["target"] or "").startswith("http"):
            return f"[{found['words']}]({''.join(found['target'].split())})"
        return (
            found["words"] or self._substitutions.get((found["name"] or "").casefold(), "").strip()
        )


def _substitute(body: str) -> str:
    """The words of a substitution's definition, as a link if it is one."""
    words = " ".join(TAG.sub("", re.sub(r'"[^"]*"', "", body)).split()).removeprefix("html").strip()
    link = _HREF.search(body)
    return f"[{words}]({link[1]})" if link and words else words


def _unescaped(block: str) -> str:
    """A block is HTML too. In it, authors write a lookalike of `#`, which would start a marker."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), block).replace("\u22d5", "#")


def _without_html(parts: list[str]) -> str:
    """Runestone takes a puzzle's statement as HTML, so authors format it with tags."""
    text = _PICTURE.sub(lambda tag: statements.picture(tag[1]), "\n".join(parts))
    return _FORMATTING.sub(lambda tag: _MARKS.get(tag[1].lower(), " "), text)


def _split(text: str, mark: str) -> list[str]:
    return re.split(rf"^[ \t]*{mark}{{4,}}[ \t]*$", text, flags=re.MULTILINE)
