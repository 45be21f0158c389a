"""LaTeX. No macro is expanded, and only files of the upload are included."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from pylatexenc import latexwalker, macrospec
from pylatexenc.latex2text import LatexNodes2Text

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents import statements
from kcportal.exchange.formats.documents.chapters import Chapters
from kcportal.exchange.formats.documents.tree import (
    CHAPTER,
    Box,
    Builder,
    Listing,
    Output,
    dedented,
)
from kcportal.exchange.formats.wording import names_a_solution
from recommender.syntax import language_named

_VERBATIM = {"verbatim", "Verbatim", "lstlisting", "minted", "alltt", "code", "python", "java"}
_NEW_VERBATIM = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment)\{(\w+)\}")
_INLINE_CODE = re.compile(r"\\(?:verb\*?|lstinline)([^\w\s{\[])(.*?)\1")
_REFERENCE = re.compile(r"(?:\b([A-Za-z]+)[~ ])?\\(?:page|eq|auto|[cC])?ref\{[^{}]*\}")
_LEVELS = {"chapter": CHAPTER, "section": 1, "subsection": 2, "subsubsection": 3, "paragraph": 4}
_CODE = {"texttt", "lstinline", "code", "java", "py", "pythoninline", "mintinline", "tt"}
_MARKS = {"emph": "*", "textit": "*", "em": "*", "it": "*", "textbf": "**", "bf": "**"}
_SILENT = {"index", "footnote", "caption", "cite", "vspace", "hspace", "epsfig", "marginpar"}
_FORMULAS = {"equation", "align", "eqnarray", "displaymath", "gather"}
_LISTS = {"itemize": "list", "description": "list", "enumerate": "numbered list"}
_WITH_AN_ARGUMENT = [
    *_CODE - {"tt"},
    *_SILENT,
    "kept",
    "lstinputlisting",
    "verbatiminput",
    "paragraph",
]

_CONTEXT = latexwalker.get_default_latex_context_db()
_CONTEXT.add_context_category(
    "courses", [macrospec.MacroSpec(name, "*[{") for name in _WITH_AN_ARGUMENT], prepend=True
)
_TO_TEXT = LatexNodes2Text()


class Reader:
    def __init__(self, chapters: Chapters, path: PurePosixPath, builder: Builder) -> None:
        self._chapters = chapters
        self._path = path
        self._builder = builder
        self._kept: list[Listing | Output | str] = []  # what the parser must not see
        self._text = ""  # of the paragraph so far

    def read(self, text: str) -> None:
        self._chapters.verbatim |= set(_NEW_VERBATIM.findall(text))
        names = "|".join(_VERBATIM | self._chapters.verbatim)
        text = re.sub(
            rf"\\begin\{{({names})\*?\}}(.*)((?s:.*?))(?:\\end\{{\1\*?\}}|\Z)", self._keep, text
        )
        text = _INLINE_CODE.sub(self._keep, text)
        text = _REFERENCE.sub(_in_words, text)
        preamble, begin, body = text.partition("\\begin{document}")
        for name in re.findall(r"\\input\{(.*?)\}", preamble) if begin else ():
            self._chapters.verbatim |= set(_NEW_VERBATIM.findall(self._included(name)))
        walker = latexwalker.LatexWalker(body if begin else text, _CONTEXT, tolerant_parsing=True)
        try:
            self._add(walker.get_latex_nodes()[0])
        except RecursionError as error:
            raise Refused("It nests too deeply.") from error
        except (
            latexwalker.LatexWalkerError,
            LookupError,
            TypeError,
            AttributeError,
            ValueError,
        ) as error:
            raise Refused("It is not laid out as LaTeX is.") from error
        self._end_paragraph()

    def _included(self, name: str) -> str:
        includes = self._chapters.includes
        return includes.code(self._path, name) or includes.code(self._path, f"{name}.tex")

    def _keep(self, found: re.Match[str]) -> str:
        if found.re is _INLINE_CODE:
            self._kept.append(statements.code_span(found[2]))
        else:
            named = re.search(r"language=\{?([\w+]+)|\{([\w+]+)\}$", found[2])
            language = (named and (named[1] or named[2])) or (
                found[1] if language_named(found[1]) else ""
            )
            code = dedented(found[3])
            is_output = found[1] in ("stdout", "output") or (
                language and not language_named(language)
            )
            self._kept.append(Output(code) if is_output else Listing(code, language))
        return f"\\kept{{{len(self._kept) - 1}}}"

    def _end_paragraph(self) -> None:
        self._builder.say(" ".join(self._text.split()))
        self._text = ""

    def _add(self, nodes: Sequence[Any]) -> None:
        unknown = ""  # a macro whose arguments the parser could not know
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                first, *others = re.split(r"\n\s*\n", node.chars)
                self._text += first
                for text in others:
                    self._end_paragraph()
                    self._text = text
            elif isinstance(node, latexwalker.LatexCommentNode):
                self._comment(node.comment)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._macro(node)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self._group(node, unknown)
            else:
                self._add_text(node)
            if not isinstance(node, latexwalker.LatexGroupNode):
                is_bare = isinstance(node, latexwalker.LatexMacroNode) and not _arguments(node)
                unknown = node.macroname if is_bare and node.macroname.isalpha() else ""

    def _add_text(self, node: Any) -> None:
        if getattr(node, "displaytype", "") == "display":
            self._end_paragraph()
            self._builder.say(statements.formula(_source(node.nodelist), is_displayed=True))
        else:
            self._text += self._inline([node])

    def _comment(self, text: str) -> None:
        if re.search(r"\b(BEGIN|END|START)\b", text):
            self._end_paragraph()
            self._builder.mark(text)

    def _group(self, node: Any, macro: str) -> None:
        has_blocks = re.search(r"\\kept\b|\\begin\b|\n\s*\n", node.latex_verbatim())
        if macro and (has_blocks or names_a_solution(macro)):
            self._in_box(Box(macro), node.nodelist)
        elif has_blocks:
            self._add(node.nodelist)
        else:
            self._add_text(node)

    def _in_box(self, box: Box, nodes: Sequence[Any]) -> None:
        self._end_paragraph()
        self._builder.open(box, closed_by="environment")
        self._add(nodes)
        self._end_paragraph()
        self._builder.close("environment")

    def _environment(self, node: Any) -> None:
        name = node.environmentname.rstrip("*")
        if name in _FORMULAS:
            self._end_paragraph()
            self._builder.say(statements.formula(_source(node.nodelist), is_displayed=True))
        elif name == "tabular":
            self._end_paragraph()
            rows = self._inline(node.nodelist).strip().split("\v")
            self._builder.say(statements.table([row.split("\t") for row in rows if row.strip()]))
        else:
            self._in_box(Box(_LISTS.get(name, name)), node.nodelist)

    def _macro(self, node: Any) -> None:
        builder = self._builder
        name = node.macroname
        argument = "".join(_source(each.nodelist) for each in _arguments(node)[-1:])
        if name == "kept" and isinstance(kept := self._kept[int(argument)], Listing | Output):
            self._end_paragraph()
            builder.add(kept)
        elif name in _LEVELS:
            self._end_paragraph()
            title = " ".join(self._inline(_arguments(node)[-1:]).split())
            if name == "chapter":
                self._chapters.begin(self._path, title)
            builder.heading(_LEVELS[name], title)
        elif name in ("input", "include"):
            self._end_paragraph()
            self._chapters.include(self._path, argument, builder)
        elif name in ("lstinputlisting", "verbatiminput"):
            self._end_paragraph()
            builder.add(Listing(self._included(argument)))
        elif name == "includegraphics":
            self._text += statements.picture(argument)
        elif name == "item":
            self._end_paragraph()
            if getattr(builder.innermost, "name", "") == "item":
                builder.close("item")
            builder.open(Box("item"), closed_by="item")
            self._text = self._inline(_arguments(node)) + " "
        elif name == "fi" or (name.startswith("if") and name not in ("iff", "ifthenelse")):
            self._end_paragraph()
            if name == "fi":
                builder.close("if")
            else:
                builder.open(Box(name.removeprefix("if")), closed_by="if")
        elif name == "label" and builder.innermost:
            builder.innermost.label = builder.innermost.label or argument
        else:
            self._add_text(node)

    def _inline(self, nodes: Sequence[Any]) -> str:
        return "".join(map(self._piece, nodes))

    def _piece(self, node: Any) -> str:
        """A node's text. In a table, a tab ends a cell and a vertical tab a row."""
        if isinstance(node, latexwalker.LatexMathNode):
            return statements.formula(_source(node.nodelist))
        if getattr(node, "specials_chars", "") == "&":
            return "\t"
        inner = getattr(node, "nodelist", None) or _arguments(node)[-1:]
        # A switch such as `{\tt x}` acts on its group as a macro does on its argument.
        name = getattr(node, "macroname", "") or getattr(inner and inner[0], "macroname", "")
        if name == "kept" and inner and isinstance(node, latexwalker.LatexMacroNode):
            return str(self._kept[int(_source(inner[0].nodelist))])
        if name in _CODE - {"tt", "texttt"} and _arguments(
            node
        ):  # these take their argument as it stands
            return statements.code_span(re.sub(r"\\(\W)", r"\1", _source(inner[0].nodelist)))
        if name in _CODE and inner:
            return statements.code_span(_TO_TEXT.nodelist_to_text(inner).replace("–", "--"))
        if name in _MARKS and inner:
            return f"{_MARKS[name]}{self._inline(inner).strip()}{_MARKS[name]}"
        if isinstance(node, latexwalker.LatexGroupNode):
            return self._inline(inner)
        if name in _SILENT or name in ("hline", "\\"):
            return "\v" if name == "\\" else ""
        return str(_TO_TEXT.nodelist_to_text([node])).replace("\t", " ")


def _in_words(reference: re.Match[str]) -> str:
    """A reference without its number, which only typesetting would give."""
    noun = reference[1] or ""
    return f"another {noun.lower()}" if noun.istitle() else f"{noun} elsewhere"


def _arguments(node: Any) -> list[Any]:
    arguments = getattr(getattr(node, "nodeargd", None), "argnlist", None) or []
    return [each for each in arguments if isinstance(each, latexwalker.LatexGroupNode)]


def _source(nodes: Sequence[Any]) -> str:
    return "".join(node.latex_verbatim() for node in nodes)
