"""A PrairieLearn course: a folder for each question, at any depth under `questions`."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from bs4 import BeautifulSoup

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents.markdown import statement_of
from kcportal.exchange.formats.documents.tree import MAX_PAGE_BYTES
from kcportal.exchange.formats.items import Item, Skip
from kcportal.exchange.formats.markup import from_json, laid_out_as
from kcportal.uploads.files import File

_OWN_FOLDERS = {
    "questions",
    "elements",
    "serverFilesCourse",
    "clientFilesCourse",
    "courseInstances",
}


_HIDDEN = (
    "pl-answer-panel, pl-submission-panel, pl-file-editor, pl-hidden-hints, pl-order-blocks, "
    "pl-manual-grading-only, pl-hide-in-panel[question=true i]"
)


def owns(path: PurePosixPath) -> bool:
    return not _OWN_FOLDERS.isdisjoint(path.parts) or path.name == "infoCourse.json"


def read(files: Mapping[PurePosixPath, File]) -> Iterator[Item | Skip]:
    for path in files:
        if path.name == "info.json" and "questions" in path.parts[:-2]:
            name = "/".join(path.parts[path.parts.index("questions") + 1 : -1])
            try:
                yield _question(name, path.parent, files)
            except Refused as reason:
                yield Skip(name, str(reason))


def _question(name: str, folder: PurePosixPath, files: Mapping[PurePosixPath, File]) -> Item:
    def text(path: str) -> str:
        return files[folder / path].text() if folder / path in files else ""

    if not (code := text("tests/ans.py")):
        raise Refused("It has no solution in tests/ans.py.")
    with laid_out_as("a PrairieLearn question"):
        info = from_json(text("info.json"))
        fields = {
            "id": info.get("uuid") or name,
            "title": info.get("title"),
            "topic": info.get("topic"),
        }
    with warnings.catch_warnings(action="ignore"):
        page = BeautifulSoup(text("question.html")[:MAX_PAGE_BYTES], "html.parser")
    editors = page.find_all("pl-file-editor", limit=5)
    names = [str(editor.get("source-file-name", "")) for editor in editors]
    starters = [*map(text, [*names, "initial_code.py", "tests/initial_code.py"])]
    starters += [editor.get_text().strip() for editor in editors]
    fields |= {"kind": "challenge", "language": "python", "code": code}
    fields |= {"starter": next(filter(None, starters), ""), "page": folder / "question.html"}
    return Item(name, fields | {"statement": _statement(page)})


def _statement(page: BeautifulSoup) -> str:
    """What the question's page shows before it is answered. The panel for that is optional."""
    for hidden in page.select(_HIDDEN):
        hidden.extract()
    for figure in page.find_all("pl-figure"):
        figure.name = "img"
        figure["src"] = f"clientFilesQuestion/{figure.get('file-name', '')}"
    for code in page.find_all("pl-code"):
        code.name = "pre"
    panels = page.find_all("pl-question-panel", limit=5) or [page]
    for panel in panels:
        for shown in panel.select("markdown, pl-hide-in-panel"):
            shown.unwrap()
    return statement_of("".join(panel.decode_contents() for panel in panels), is_html=True)
