"""Real programs in any number: functions cut from the source files that are installed."""

import random
import sysconfig
import textwrap
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path

from tree_sitter import Language, Node, Parser

from recommender.syntax import BY_SUFFIX

TOPICS = 20
# Of the course, where there is that much. Python makes up the rest.
SHARES = {"java": 0.2, "cpp": 0.15, "javascript": 0.05, "c": 0.02, "python": 1}
FUNCTIONS = {"function_definition", "function_declaration", "method_declaration"}
MOST_OF_A_FILE = 25

Row = dict[str, str]


def functions_under(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        lines = node.end_point.row - node.start_point.row
        if node.type in FUNCTIONS and 3 <= lines <= 60 and not node.has_error:
            yield node
        else:
            pending += reversed(node.named_children)


def rows_in(paths: Sequence[Path], language: str) -> Iterator[Row]:
    parser = Parser(Language(import_module(f"tree_sitter_{language}").language()))
    seen = set()
    for path in paths:
        for node in islice(
            functions_under(parser.parse(path.read_bytes()).root_node), MOST_OF_A_FILE
        ):
            text = (node.text or b"").decode(errors="replace")
            code = textwrap.dedent(" " * min(node.start_point.column, 40) + text)
            if code not in seen and len(code) < 5_000:
                seen.add(code)
                title = code.partition("(")[0].split()[-1:] or [path.stem]
                yield {"title": title[0][:100], "language": language, "code": code, "id": str(path)}


def source_files(folders: Sequence[Path]) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {language: [] for language in SHARES}
    for folder in folders:
        for path in sorted(folder.rglob("*.*")):
            if path.suffix in BY_SUFFIX and path.is_file() and ".min." not in path.name:
                found["cpp" if path.suffix == ".h" else BY_SUFFIX[path.suffix].name].append(path)
    return found


def course_rows(count: int, more_folders: Sequence[Path] = ()) -> list[Row]:
    """In a fixed random order, so that any first part is a fair sample."""
    files = source_files([Path(sysconfig.get_path("purelib")), *more_folders])
    rng = random.Random(0)
    rows = list[Row]()
    for language, share in SHARES.items():
        rng.shuffle(files[language])
        wanted = min(round(share * count), count - len(rows))
        own = sorted(islice(rows_in(files[language], language), wanted), key=lambda row: row["id"])
        for at, row in enumerate(own):  # neighbouring files share a topic
            row["id"] = f"{language}-{at}"
            row["kind"] = "challenge" if at % 3 else "example"
            row["topic"] = f"Topic {at * TOPICS // len(own) + 1}"
        rows += own
    rng.shuffle(rows)
    return rows
