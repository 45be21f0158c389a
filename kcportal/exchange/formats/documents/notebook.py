"""Jupyter notebooks, and scripts whose cells are marked by `# %%`."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents import markdown
from kcportal.exchange.formats.documents.includes import Includes
from kcportal.exchange.formats.documents.magics import without_magics
from kcportal.exchange.formats.documents.options import split_options, tags_in
from kcportal.exchange.formats.documents.tree import Box, Builder, Listing, Mode, Page, tagged
from kcportal.exchange.formats.markup import from_json, laid_out_as
from kcportal.exchange.formats.stubs import is_broken
from recommender.syntax import BY_SUFFIX, language_named
from recommender.syntax.source import MAX_CHARACTERS, unify_line_ends

CELL_MARK = re.compile(r"^(#|//) ?(?:%%|In ?\[[\d ]*\]:)(?= |$)", re.MULTILINE)
_OTTER = re.compile(
    r"(?:```otter\s*)?# ((?:BEGIN|END) (?:QUESTION|SOLUTION|TESTS)|ASSIGNMENT)", re.I
)
_IGNORED = re.compile(r"## ?ignore ?##", re.IGNORECASE)
# What editors keep in a cell's metadata for themselves.
_BOOKKEEPING = re.compile(
    r"id|tags|nbgrader|jupyter|collapsed|scrolled|trusted|editable|deletable|name|title|slideshow"
    r"|colab.*|outputId|execut.*|pycharm|vscode|papermill|nbpresent|lines_to_.*|cell_?marker|_.*",
    re.IGNORECASE,
)
_FEWEST_CELLS_OF_A_HABIT = 5

Cell = dict[str, Any]


def read(path: PurePosixPath, text: str, includes: Includes) -> Page:
    with laid_out_as("a notebook"):
        notebook = from_json(text)
        return _page(path, notebook, _language(notebook.get("metadata", {})), includes)


def read_script(path: PurePosixPath, text: str, includes: Includes) -> Page:
    import jupytext  # slow to load, and seldom needed

    text = CELL_MARK.sub(r"\1 %%", text)
    suffix = ".py" if path.suffix.lower() == ".py" else ".js"  # only its comment mark counts
    try:
        notebook = jupytext.reads(text, {"extension": suffix, "format_name": "percent"})
    except Exception as error:  # it passes on whatever its parsers raise
        raise Refused("It is not laid out as a script of cells is.") from error
    with laid_out_as("a script of cells"):
        return _page(path, notebook, BY_SUFFIX[path.suffix.lower()].name, includes)


def _language(metadata: dict[str, Any]) -> str:
    kernel = metadata.get("kernelspec", {})
    name = kernel.get("language") or metadata.get("language_info", {}).get("name") or "python"
    if not (language := language_named(name)):
        raise Refused(f"Its language, {name[:40]}, is not supported.")
    return language.name


def _page(path: PurePosixPath, notebook: dict[str, Any], language: str, includes: Includes) -> Page:
    builder = Builder()
    cells = list(_cells(notebook))
    # A key that most cells have marks none of them out.
    uses = Counter(key for cell in cells for key in cell["metadata"])
    habits = {key for key in uses if uses[key] >= max(_FEWEST_CELLS_OF_A_HABIT, len(cells) / 2)}
    for cell in cells:
        tags = _tags_of(cell["metadata"], habits)
        if cell["kind"] != "code" and (marker := _OTTER.match(cell["text"])):
            builder.mark(marker[1])
        elif cell["kind"] == "code":
            _add_code(builder, cell, tags, language)
        elif cell["kind"] == "markdown":
            if tags:
                builder.open(Box("cell", tags=tags), closed_by="cell")
            markdown.Reader(builder, path, includes).read(_with_attachments(cell))
            builder.close("cell")
        else:
            builder.mark(cell["text"])
    return Page(path, builder.nodes, language=language, is_notebook=True)


def _cells(notebook: dict[str, Any]) -> Iterator[Cell]:
    """A notebook's cells. Format 3 has worksheets, cells for headings, and code under `input`."""
    for sheet in notebook.get("worksheets", [notebook]):
        for cell in sheet["cells"]:
            text = "".join(cell["input"] if "input" in cell else cell["source"])
            kind = cell["cell_type"]
            if kind == "heading":
                kind, text = "markdown", f"{'#' * min(cell['level'], 6)} {text}"
            yield {"metadata": {}, **cell, "kind": kind, "text": unify_line_ends(text)}


def _tags_of(metadata: dict[str, Any], habits: set[str]) -> set[str]:
    tags = {str(tag) for tag in metadata.get("tags", [])}
    tags |= {
        k for k, on in metadata.items() if on and k not in habits and not _BOOKKEEPING.fullmatch(k)
    }
    if "cellView" in tags or metadata.get("jupyter", {}).get("source_hidden"):
        tags = tags - {"cellView"} | {"hidden"}
    if metadata.get("slideshow", {}).get("slide_type") in ("skip", "notes"):
        tags.add("hidden")
    # The exercise2 extension marks an exercise's first cell, and then each that answers it.
    if tags & {"solution2", "solution2_first", "solution_first"}:
        tags = {"exercise"} if any(tag.endswith("_first") for tag in tags) else {"solution"}
    grading = metadata.get("nbgrader", {})
    if grading.get("solution") or grading.get("grade"):
        tags.add("solution" if grading.get("solution") else "test")
    return tags


def _with_attachments(cell: Cell) -> str:
    text: str = cell["text"]
    for name, forms in (cell.get("attachments") or {}).items():
        for kind, data in forms.items():
            text = text.replace(
                f"attachment:{name}", f"data:{kind};base64,{''.join(''.join(data).split())}", 1
            )
    return text


def _text_of(output: Cell) -> str:
    """What a cell printed or returned. The text of a figure or a table only names its object."""
    forms = output.get("data") or {}
    if forms.keys() - {"text/plain"} or output.get("name") == "stderr":
        return ""
    text = "".join(output.get("text") or forms.get("text/plain") or "").rstrip()
    return f"{text}\n" if text else ""


def _add_code(builder: Builder, cell: Cell, tags: set[str], language: str) -> None:
    options, text = (
        split_options(cell["text"]) if cell["text"].startswith("#|") else ({}, cell["text"])
    )
    text = text[: MAX_CHARACTERS + 1]
    code = without_magics(text) if language == "python" else text
    tags |= tags_in(options)
    # A book's own magic may announce that the cell fails.
    if (
        _IGNORED.match(text)
        or "urlretrieve" in text
        or (text.startswith("%%") and is_broken(code, language))
    ):
        tags.add("ignore")
    if not text.strip():
        return
    is_output_hidden = any("output" in tag or "stdout" in tag for tag in tags)
    output = "" if is_output_hidden else "".join(map(_text_of, cell.get("outputs") or []))
    node = tagged(Listing(code.rstrip(), language, mode=Mode.CELL, output=output.rstrip()), tags)
    grading = cell["metadata"].get("nbgrader", {})
    if grading.get("solution"):
        node = Box("exercise", label=str(grading.get("grade_id", "")), children=[node])
    builder.add(node)
