"""Finding a page's exercises, and telling their statement, starter code and solution apart."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kcportal.exchange.formats.books.blocks import (
    Block,
    ExerciseEnd,
    ExerciseStart,
    Heading,
    Listing,
    Prose,
    SolutionStart,
)
from kcportal.exchange.stubs import is_stub, is_test_code
from kcportal.exchange.titles import defined_name

# "Exercise", "Task 3" and "Problem: sums" open one. "Problem solving" and "Exercises" do not.
EXERCISE_TITLE = re.compile(
    r"[\d. ]*(?:(?:programming|coding|practice) )?(?:exercise|problem|task|question|challenge)"
    r"(?: ?#?[a-z]?[\d.]+[a-z]?\b| [a-z]$|(?= ?[:–—-])|$)[\s:.–—-]*",
    re.IGNORECASE,
)
SOLUTION_TITLE = re.compile(
    r"\W*((show|see|a|the|my|sample|model|possible|suggested) )*(solution|answer)s?"
    r"(\W*$| ?[:\d]| (to|for) )",
    re.IGNORECASE,
)
_EXERCISES = re.compile(r"\b(exercises|problems|homework)\W*$", re.IGNORECASE)
_ASKS_FOR_CODE = re.compile(
    r"\b(write|rewrite|implement|modify|extend|create|program|function|method)\b", re.IGNORECASE
)
_STARTER = re.compile(
    r"\b(following|this|here's an) (outline|skeleton|template)|starter code|get (you )?started",
    re.IGNORECASE,
)
_SOLUTION_COMMENT = re.compile(
    r"(# %%.*\n)?\s*(#|//)+ *(solution|answer)\b[^\w\n]*(\n|$)", re.IGNORECASE
)


@dataclass
class Exercise:
    title: str = ""
    name: str = ""
    level: int | None = None  # of the heading that opened it, if one did
    asked: list[Prose | Listing] = field(default_factory=list)
    solution: list[Listing] | None = None  # none until the solution starts

    _has_marked_cells: bool = False  # the unmarked ones after them only try the solution out

    def add(self, block: Block) -> None:
        match block:
            case SolutionStart():
                self.solution = self.solution or []
            case Listing(is_cell=True) if is_test_code(block.code) and self.solution != []:
                pass
            case Listing(code=code) if marker := _SOLUTION_COMMENT.match(code):
                answer = block._replace(code=code[marker.end() :].lstrip("\n"))
                self.solution = [*(self.solution or []), answer]
                self._has_marked_cells = True
            case Listing(is_hidden=True, code=code) if not defined_name(code):
                pass
            case Listing() if self.solution is not None:
                # After a book's solution comes its output, or another way to solve it.
                if not self._has_marked_cells and (block.is_cell or not self.solution):
                    self.solution.append(block)
            case Heading(text=text) if self.solution is None:
                self.asked.append(Prose(text))
            case Listing() if self.solution is None and self._announces_starter():
                self.asked.append(block._replace(is_starter=True))
            case Prose() | Listing() if self.solution is None:
                self.asked.append(block)

    def _announces_starter(self) -> bool:
        return any(isinstance(b, Prose) and _STARTER.search(b.text) for b in self.asked[-1:])

    def _is_its_only_answer(self, block: Listing) -> bool:
        """Whether a listing is an exercise's solution.

        Whatever the text before it says, a notebook's last cell may be the solution.
        """
        later = self.asked[self.asked.index(block) + 1 :] if block.is_cell else []
        has_more = self.solution or any(isinstance(each, Listing) for each in later)
        return block.is_cell and not has_more

    def parts(self, language: str) -> dict[str, str]:
        statement = []
        starter = []
        solution = [each.code for each in self.solution or []]
        for block in self.asked:
            if isinstance(block, Prose):
                # Text after a cell that may be the solution may explain it.
                if self.solution is not None or not solution:
                    statement.append(block.text)
            elif (block.is_starter and not self._is_its_only_answer(block)) or is_stub(
                block.code, language
            ):
                starter.append(block.code)
            elif not block.is_cell:
                statement.append(f"```\n{block.code}\n```")
            else:
                (solution if self.solution is None else starter).append(block.code)
        # A cell that defines the same function again is a later draft of it.
        solution = list({defined_name(code) or code: code for code in solution}.values())
        pieces = {"statement": statement, "starter": starter, "code": solution}
        return {name: "\n\n".join(filter(str.strip, each)) for name, each in pieces.items()}


def with_exercises(blocks: Iterable[Block]) -> Iterator[Heading | Prose | Listing | Exercise]:
    """The blocks of each exercise are gathered into it. It is whole once the next thing comes."""
    exercise: Exercise | None = None
    heading = ""
    latest = Prose("")
    for block in blocks:
        if isinstance(block, Heading | Prose) and _starts_solution(block):
            block = SolutionStart()
        if exercise and exercise.level is not None and getattr(block, "is_graded", False):
            exercise = None
        if exercise and _ends(exercise, block):
            yield exercise
            exercise = None
        match block:
            case ExerciseStart(title=title, name=name):
                exercise = Exercise(title, name)
            case _ if exercise:
                # Some books open the box first, and name the exercise inside it.
                if isinstance(block, Heading) and not (exercise.title or exercise.asked):
                    exercise.title = block.text
                else:
                    exercise.add(block)
            case Heading(level=level, text=text) if EXERCISE_TITLE.match(text):
                exercise = Exercise(text, level=level)
            case Listing(code=code) if _SOLUTION_COMMENT.match(code):
                unannounced = Exercise(asked=[latest])
                unannounced.add(block)
                yield unannounced
            case Prose(is_numbered=True) if _is_listed_exercise(block, heading):
                yield Exercise(asked=[block])
            case Heading() | Prose() | Listing():
                heading = block.text if isinstance(block, Heading) else heading
                latest = block if isinstance(block, Prose) else latest
                yield block
    if exercise:
        yield exercise


def _starts_solution(block: Heading | Prose) -> bool:
    return bool(SOLUTION_TITLE.match(block.text[:100]))


def _ends(exercise: Exercise, block: Block) -> bool:
    if isinstance(block, Heading) and exercise.level is not None:
        return block.level <= exercise.level or bool(EXERCISE_TITLE.match(block.text))
    return isinstance(block, ExerciseStart | ExerciseEnd)


def _is_listed_exercise(item: Prose, heading: str) -> bool:
    return bool(_EXERCISES.search(heading[-50:]) and _ASKS_FOR_CODE.search(item.text))
