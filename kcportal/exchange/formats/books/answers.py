"""Pairing exercises with the answers that stand elsewhere: by label, words, number or name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from kcportal.common.sheets import words_of
from kcportal.courses.holds import Hold
from kcportal.exchange.formats.books.finds import Example, Exercise, Find
from kcportal.exchange.formats.documents.statements import markdown_of
from kcportal.exchange.formats.documents.tree import listings_in
from kcportal.exchange.formats.wording import EXERCISE_WORDS, SOLUTION_WORDS
from recommender.spoilers import names_asked_for

_NUMBER = re.compile(r"\d+(?:[._-]\d+)*")
_OPENING_WORDS = 10
_LABELS = {*EXERCISE_WORDS, *SOLUTION_WORDS, "to", "for", "the", "a", "ex", "sol", "s"}


def number_in(title: str) -> str:
    """The first number of a title, in one spelling: 2.1 for `02_1` too."""
    found = _NUMBER.search(title[:100])
    return ".".join(str(int(part)) for part in re.findall(r"\d+", found[0])) if found else ""


def paired(finds: Sequence[Find]) -> list[Find]:
    """The finds, without the answers that have joined their exercises."""
    exercises: dict[tuple[str, ...], list[Exercise]] = defaultdict(list)
    for find in finds:
        if isinstance(find, Exercise) and find.hold is not Hold.AMONG_ANSWERS:
            for key in set(_keys(find, find.label, find.title, find.number)):
                exercises[key].append(find)
            for key in asked_by(find):
                exercises[key].append(find)
    rest = []
    for find in finds:
        exercise = _exercise_of(find, exercises) if find.hold is Hold.AMONG_ANSWERS else None
        if not exercise:
            rest.append(find)
            continue
        exercise.has_its_answer = True
        exercise.programs += find.programs
        # Under a heading that repeats the task's, the answer is read as a statement.
        if isinstance(find, Exercise) and not find.programs:
            exercise.programs += listings_in(find.prose)
    return rest


def asked_by(exercise: Exercise) -> set[tuple[str, ...]]:
    """A key for each function and class that it asks for, unless it has its solution."""
    names = () if exercise.programs else names_asked_for(markdown_of(exercise.prose)[:5000])
    return {key_of(exercise.page.path, name) for name in names}


def key_of(path: PurePosixPath, name: str) -> tuple[str, ...]:
    """A name in its chapter. A later chapter may use the same for something else."""
    return "asked", number_in(str(path)).partition(".")[0], name


def _exercise_of(answer: Find, exercises: dict[tuple[str, ...], list[Exercise]]) -> Exercise | None:
    name = answer.answer_to if isinstance(answer, Example) else answer.label or answer.title
    keys = [*_keys(answer, name, name), key_of(answer.page.path, name)]
    candidates = (exercises.get(key, []) for key in keys)
    return next((each[0] for each in candidates if len(each) == 1), None)


def _keys(find: Find, label: str, title: str, number: str = "") -> Iterator[tuple[str, ...]]:
    """What an exercise and its answer may have in common, the surest first."""
    page = str(find.page.path)
    number = number or number_in(title)
    words = [word for word in words_of(title) if word not in _LABELS and not word.isdigit()]
    chapter = number_in(find.page.path.stem).partition(".")[0]
    if label:
        yield from (("label", page, label), ("label", label))
    opening = words_of(markdown_of(find.prose[:1])[:200])[:_OPENING_WORDS]
    if len(opening) == _OPENING_WORDS:  # many answers repeat their task
        yield "opening", *opening
    if words:
        yield from (("title", chapter, "".join(words)), ("title", "".join(words)))
    if number:
        yield "number", page, number
        yield "number", number if "." in number or not chapter else f"{chapter}.{number}"
