"""ProgSnap2: a main table of events, and code states as a table, as folders or in Git."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.common.sheets import find_columns, read_delimited
from kcportal.common.text import decode
from kcportal.learning.reading.cells import identifier
from kcportal.learning.reading.git import Repository
from kcportal.uploads.files import File
from recommender.syntax import BY_SUFFIX

_NAMES = {"state": "code state id, id", "code": "code"}
_OWN_NAMES = ("codestate", "datasetmetadata", "linktables", "resources", "readme")
_SUFFIXES = tuple(BY_SUFFIX)
MAX_CODE_BYTES = 1024**2


def is_main_table(file: File) -> bool:
    return file.path.name.casefold() == "maintable.csv"


def is_part_of_a_log(file: File, roots: Collection[PurePosixPath]) -> bool:
    """Whether it serves a main table in one of these folders."""
    below = (file.path.relative_to(root) for root in file.path.parents if root in roots)
    return any(path.parts[0].casefold().startswith(_OWN_NAMES) for path in below)


@contextmanager
def code_states(main: File, files: Sequence[File]) -> Iterator[Callable[[str], str]]:
    """A lookup of code by its state's id.

    The files show the representation, since real exports often have no metadata to name it.
    """
    root = main.path.parent
    beside = [
        f._replace(path=f.path.relative_to(root)) for f in files if f.path.is_relative_to(root)
    ]
    if table := next(
        (f for f in beside if f.path.name.casefold() in ("codestate.csv", "codestates.csv")), None
    ):
        codes = _table(table)
        yield lambda state: codes.get(state, "")
    elif any(
        file.path.match("objects/??/*") or file.path.match("objects/pack/*") for file in beside
    ):
        with closing(Repository(beside)) as repository:
            yield lru_cache(1000)(lambda state: _joined(repository.files_at(state)))
    else:
        folders = _folders(beside)
        yield lru_cache(1000)(lambda state: code_in(folders.get(state, [])))


def _table(file: File) -> dict[str, str]:
    header, rows = read_delimited(file.text(), lambda row: len(find_columns(row, _NAMES)))
    if (columns := find_columns(header, _NAMES)).keys() != _NAMES.keys():
        raise Refused(f"{file.path.name} needs the columns CodeStateID and Code.")
    state, code = (header.index(columns[name][0]) for name in _NAMES)
    return {identifier(row[state]): row[code] for _, row in rows if len(row) > max(state, code)}


def _folders(files: Sequence[File]) -> dict[str, list[File]]:
    """The files by folder.

    An id may hold slashes, so a file is listed under every folder above it.
    """
    folders = defaultdict(list)
    for file in files:
        if file.path.parts[0].casefold() == "codestates":
            for folder in PurePosixPath(*file.path.parts[1:]).parents:
                folders[str(folder)].append(file)
    return folders


def code_in(files: Sequence[File]) -> str:
    contents = {}
    for file in files[:200]:
        with suppress(Refused):
            contents[str(file.path)] = file.read(MAX_CODE_BYTES)
    return _joined(contents)


def _joined(contents: Mapping[str, bytes]) -> str:
    """The code of the source files, or of the only file. Others might name the student."""
    names = [name for name in contents if name.endswith(_SUFFIXES) or len(contents) == 1]
    try:
        return "\n".join(decode(contents[name]) for name in sorted(names))
    except Refused:
        return ""
