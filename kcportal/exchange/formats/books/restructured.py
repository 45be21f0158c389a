"""reStructuredText, with Runestone's and Sphinx's directives."""

import posixpath
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, states

from kcportal.common.errors import Refused
from kcportal.exchange.formats.books.blocks import (
    Block,
    ExerciseEnd,
    ExerciseStart,
    Heading,
    Listing,
    Prose,
    SolutionStart,
)
from kcportal.exchange.formats.books.exercises import SOLUTION_TITLE
from kcportal.exchange.formats.markup import laid_out_as
from kcportal.uploads.files import File

_PROGRAMS = ("activecode", "actex", "codelens")
_LISTINGS = ("code-block", "sourcecode", "code")
_BOXES = ("question", "tabbed", "tab", "reveal", "admonition", "only")
# docutils would act on these, some of them for the whole process.
_IGNORED = ("include", "raw", "csv-table", "role", "default-role")
_OPTION = re.compile(r":([\w-]+):(.*)")
_ROLE = re.compile(r":[\w:-]{1,30}:`([^`<]*)(?:<[^`]*)?`|`([^`<]+)<[^`]*>`_+")
_TOCTREE = re.compile(r"^\.\. toctree::.*\n((?:[ \t].*\n|\n)*)", re.MULTILINE)


class _Found(nodes.Element):
    """A directive, with its `name`, `argument`, `options` and `text`."""


class _AnyDirective(rst.Directive):
    """It declares no options, and so accepts any."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        lines = self.content[bool(argument) :]
        options = {}
        while lines and (option := _OPTION.match(lines[0].strip())):
            options[option[1]] = option[2].strip()
            lines = lines[1:]
        text = textwrap.dedent("\n".join(lines)).strip("\n")
        found = _Found(name=self.name.lower(), argument=argument, options=options, text=text)
        if found["name"] in _BOXES:
            self.state.nested_parse(lines, self.content_offset, found)
        return [found]


class _PlainText(states.Inliner):
    """Skips inline markup, whose parsing takes most of the time and can be made quadratic."""

    def init_customizations(self, settings: Any) -> None:
        """Borrow the patterns that link targets need. docutils cannot build them for a subclass."""
        usual: Any = states.Inliner()
        usual.init_customizations(settings)
        self.patterns = usual.patterns

    def parse(self, text: str, *_: Any) -> Any:
        return [nodes.Text(text)], []


for _name in (*_PROGRAMS, *_LISTINGS, *_BOXES, *_IGNORED, "parsonsprob"):
    directives.register_directive(_name, _AnyDirective)


def blocks_of(text: str) -> list[Block]:
    settings = frontend.get_default_settings(rst.Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    document = utils.new_document("page", settings)
    try:
        with laid_out_as("reStructuredText"):
            rst.Parser(inliner=_PlainText()).parse(text, document)
        return list(_blocks(document, 0))
    except RecursionError as error:
        raise Refused("It nests too deeply.") from error


def listed_in(file: File, files: Mapping[PurePosixPath, File]) -> list[PurePosixPath]:
    """The pages that its tables of contents name, as far as they are in the upload."""
    entries = (
        line.strip() for toc in _TOCTREE.findall(f"{file.text()}\n") for line in toc.split("\n")
    )
    names = (entry.rpartition("<")[2].rstrip(">").removesuffix(".rst") for entry in entries)
    paths = (PurePosixPath(posixpath.normpath(f"{file.path.parent}/{name}.rst")) for name in names)
    return [path for path in paths if path in files]


def _blocks(parent: nodes.Element, level: int) -> Iterator[Block]:
    for node in parent.children:
        match node:
            case _Found():
                yield from _directive(node, level)
            case nodes.title():
                yield Heading(level, _plain(node.astext()))
            case nodes.literal_block() | nodes.doctest_block():
                yield Listing(node.astext())
            case nodes.paragraph():
                yield Prose(_plain(node.astext()))
            case nodes.list_item() if _is_plain_item(node, parent):
                paragraphs = node.findall(lambda n: isinstance(n, nodes.TextElement))
                yield Prose("\n".join(_plain(each.astext()) for each in paragraphs), True)
            case nodes.system_message() | nodes.comment() | nodes.table() | nodes.figure():
                pass
            case nodes.Element():
                yield from _blocks(node, level + isinstance(node, nodes.section))


def _is_plain_item(item: nodes.Element, parent: nodes.Element) -> bool:
    special = item.findall(lambda node: isinstance(node, _Found | nodes.system_message))
    return isinstance(parent, nodes.enumerated_list) and not next(special, None)


def _directive(found: _Found, level: int) -> Iterator[Block]:
    name = found["name"]
    text = found["text"]
    options = found["options"]
    if name in _LISTINGS:
        yield Listing(text, found["argument"], options.get("caption", ""))
    elif name in _PROGRAMS:
        yield from _program(found)
    elif name == "parsonsprob":
        yield from _puzzle(found)
    elif name in ("question", "tabbed"):
        yield from _as_one_exercise(list(_blocks(found, level)), found["argument"])
    elif name in _BOXES:
        title = options.get("showtitle", found["argument"])
        if name == "reveal" or SOLUTION_TITLE.match(title):
            yield SolutionStart()
        yield from _blocks(found, level)


def _program(found: _Found) -> Iterator[Block]:
    """Read a program's directive.

    A statement may stand above `~~~~`, and hidden tests stand below `====`.
    """
    shown = _split(found["text"], "=")[0]
    *statement, code = _split(shown, "~")
    *_, code = _split(code, r"\^")  # above it is code that is run and not shown
    name, options = found["argument"], found["options"]
    if "hidecode" in options and not statement:
        return
    listing = Listing(_code(code), options.get("language", ""), options.get("caption", ""), name)
    if statement or found["name"] == "actex":
        yield ExerciseStart(listing.caption, name)
        yield Prose(_plain("\n".join(statement), keep_lines=True))
        yield listing._replace(is_starter=True)
        yield ExerciseEnd()
    else:
        yield listing


def _puzzle(found: _Found) -> Iterator[Block]:
    """Read a Parsons puzzle.

    A Parsons puzzle lists its solution's blocks in order, among some wrong ones.
    """
    *statement, code = _split(found["text"], "-")
    blocks = _split(code, "=") if "=====" in code else code.split("\n")
    right = [each.strip("\n") for each in blocks if not re.search(r"# ?(distractor|paired)", each)]
    yield ExerciseStart("", found["argument"])
    yield Prose(_plain("\n".join(statement), keep_lines=True))
    yield SolutionStart()
    yield Listing(_code("\n".join(right)), found["options"].get("language", ""))
    yield ExerciseEnd()


def _as_one_exercise(blocks: list[Block], name: str) -> Iterator[Block]:
    """Join a question's blocks into one exercise.

    A question's answer stands in a tab beside it. One without a program is no exercise.
    """
    starts = [block for block in blocks if isinstance(block, ExerciseStart)]
    answer = next((at for at, b in enumerate(blocks) if isinstance(b, SolutionStart)), len(blocks))
    if sum(isinstance(block, ExerciseStart) for block in blocks[:answer]) > 1:
        yield from blocks[:answer]
    elif starts or any(isinstance(block, Listing) and block.name for block in blocks):
        yield starts[0] if starts else ExerciseStart("", name)
        for at, block in enumerate(blocks):
            if isinstance(block, Listing) and block.name:
                yield block._replace(is_starter=at < answer)
            elif not isinstance(block, ExerciseStart | ExerciseEnd):
                yield block
        yield ExerciseEnd()


def _split(text: str, mark: str) -> list[str]:
    return re.split(rf"^[ \t]*{mark}{{4,}}[ \t]*$", text, flags=re.MULTILINE)


def _code(text: str) -> str:
    return textwrap.dedent(text).strip("\n")


def _plain(text: str, keep_lines: bool = False) -> str:
    text = _ROLE.sub(lambda role: (role[1] or role[2] or "").strip(), text)
    text = text.replace("``", "`").replace("**", "")
    return _code(text) if keep_lines else " ".join(text.split())
