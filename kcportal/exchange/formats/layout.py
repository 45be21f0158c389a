"""What the names of files and folders say."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from kcportal.common.sheets import words_of
from kcportal.courses.holds import Hold
from kcportal.exchange.formats.wording import kind_named, names_a_solution
from kcportal.uploads.files import natural_order
from recommender.syntax import LANGUAGES

_SAYS_NOTHING = {"src", "main", "include", "code", "source", *LANGUAGES}
_APPENDIX = re.compile(r"appendi(x|ces).*|app[\W_]?[a-f1-9]", re.IGNORECASE)
# These make a challenge at the end of a name too, where "problem" or "assignment" may be a subject.
_CLEAR_KINDS = re.compile(r"(exercise|challenge|solution|homework|example|demo)s?")
_NEARLY_ALL = 0.75
_SHARE_OF_A_PART = 0.15
_PAGES_OF_A_PART = 20


def in_teaching_order(
    paths: Iterable[PurePosixPath], key: Callable[[PurePosixPath], PurePosixPath] = PurePosixPath
) -> list[PurePosixPath]:
    """Sort paths with week 2 before week 10, and appendices last."""

    def place(path: PurePosixPath) -> tuple[bool, str]:
        return any(map(_APPENDIX.fullmatch, (*path.parent.parts, path.stem))), natural_order(path)

    return sorted(paths, key=lambda path: place(key(path)))


def wrapper_of(programs: Sequence[PurePosixPath]) -> str:
    """The folder around it all. Without it, ids are the same whatever it or its zip is called.

    A folder with no topics inside it is a topic itself, and stays: another may reuse its names.
    """
    roots = {path.parts[0] for path in programs}
    has_topics = any(_topical(path.parent.parts[1:]) for path in programs)
    return roots.pop() if len(roots) == 1 and has_topics else ""


class Hints:
    """What a file's path says of its topic and kind.

    The topic is the first folder that tells a file from the others.
    """

    def __init__(self, paths: Sequence[PurePosixPath], *, has_parts: bool = False) -> None:
        self._trunk: list[str] = []  # the folders that hold nearly everything
        below = [_topical(path.parent.parts) for path in paths]
        while names := Counter(folders[0] for folders in below if folders):
            name, count = names.most_common(1)[0]
            inner = [folders[1:] for folders in below if folders[:1] == [name]]
            # One large topic among small ones is no trunk, unless it has topics of its own.
            has_topics = len({folders[0] for folders in inner if folders}) > len(names)
            if len(names) > 1 and not (count >= _NEARLY_ALL * len(below) and has_topics):
                break
            self._trunk.append(name)
            below = inner
        self._parts = _parts_among(below) if has_parts else set()

    def is_in_a_topic(self, path: PurePosixPath) -> bool:
        folders = _topical(path.parent.parts)
        return folders != self._trunk[: len(folders)]

    def folder_of(self, path: PurePosixPath) -> PurePosixPath:
        """The folder that is a file's topic, or else the innermost that says anything."""
        folders = [each for each in reversed(path.parents[:-1]) if _topical([each.name])]
        apart = [each for at, each in enumerate(folders) if [each.name] != self._trunk[at : at + 1]]
        if len(apart) > 1 and apart[0].name in self._parts:
            return apart[1]
        return next(iter(apart or folders[-1:]), PurePosixPath())

    def topic_of(self, path: PurePosixPath) -> str:
        return readable(self.folder_of(path).name)

    def of(self, path: PurePosixPath) -> dict[str, str]:
        names = reversed((*path.parent.parts, path.stem))
        hints = {"topic": self.topic_of(path), "kind": next(filter(None, map(kind_of, names)), "")}
        if not hints["kind"] and names_a_solution(str(path)):
            hints["doubt"] = Hold.AMONG_ANSWERS
        return {name: hint for name, hint in hints.items() if hint}


def _parts_among(folders: Sequence[list[str]]) -> set[str]:
    """The large folders that hold chapters, each with lessons in folders of their own."""
    sizes = Counter(each[0] for each in folders if len(each) > 2)
    large = max(_PAGES_OF_A_PART, _SHARE_OF_A_PART * len(folders))
    return {name for name, size in sizes.items() if size >= large}


def readable(name: str) -> str:
    """`03_for-loops` as `For loops`."""
    words = re.sub(r"[\s_-]+", " ", re.sub(r"^\d+[\s._-]+(?=[^\W\d_])", "", name)).strip() or name
    return words[:1].upper() + words[1:]


def kind_of(name: str) -> str | None:
    """The kind that a name says.

    `problem_3` and `loop_exercises` say a kind. `josephus_problem` does not.
    """
    words = words_of(re.sub(r"(?<=\D)(?=\d)", " ", name))
    letters = [word for word in words if not word.isdigit()]
    numbered = [word for word, after in pairwise(words) if after.isdigit()]
    clear = [word for word in letters[:1] + letters[-1:] if _CLEAR_KINDS.fullmatch(word)]
    telling = letters if all(map(kind_named, letters)) else numbered + clear
    return kind_named(" ".join(telling))


def _topical(folders: Sequence[str]) -> list[str]:
    """The folders' names, without those that only name a kind or nothing at all."""

    def is_kind(name: str) -> bool:
        return name.isascii() and all(kind_named(w) and w.isalpha() for w in words_of(name))

    return [name for name in folders if name.casefold() not in _SAYS_NOTHING and not is_kind(name)]
