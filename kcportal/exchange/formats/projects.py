"""Maven and similar projects, one to an exercise: the sources of each are one program."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.exchange.formats.headers import HEADER_SUFFIXES, joined_text
from kcportal.uploads.files import File
from recommender.syntax import BY_SUFFIX

BUILD_FILES = {"pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "CMakeLists.txt"}
_MOST_SOURCES = 12
_MAIN = re.compile(r"\b(void|int) main\(")
_TOPIC_AND_EXERCISE = re.compile(r"([^\W\d_]+\d+)[-_](\w*\d[._-].+)")  # week1-02.Greeting


def with_projects_joined(files: Sequence[File], projects: set[PurePosixPath]) -> list[File]:
    """Join the files of each small project into one program.

    A project with many files or several programs is a chapter, and stays apart.
    """
    if len(projects) < 2:
        return list(files)
    members = defaultdict(list)
    for file in files:
        project = next((folder for folder in file.path.parents if folder in projects), None)
        if project and project.name and file.suffix in BY_SUFFIX:
            members[project].append(file)

    wholes = []
    parts = set()
    for project, sources in members.items():
        if len(sources) <= _MOST_SOURCES and _has_one_start(sources):
            sources.sort(key=lambda file: file.suffix not in HEADER_SUFFIXES)
            named = _TOPIC_AND_EXERCISE.fullmatch(project.name)
            name = "/".join(named.groups()) if named else project.name
            size = sum(file.size for file in sources)
            path = project.parent / f"{name}{sources[-1].suffix}"
            wholes.append(File(path, size, partial(joined_text, sources)))
            parts |= {file.path for file in sources}
    return wholes + [file for file in files if file.path not in parts]


def _has_one_start(sources: Sequence[File]) -> bool:
    with suppress(Refused):
        return sum(bool(_MAIN.search(file.text(1024**2))) for file in sources) <= 1
    return False
