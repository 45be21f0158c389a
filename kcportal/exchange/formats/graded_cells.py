"""How nbgrader and Otter mark the answers in a notebook."""

import re

_REGION = re.compile(r"\b(BEGIN|END) (SOLUTION|HIDDEN TESTS|PROMPT)\b")
_ANSWER_LINE = re.compile(r"[ \t]*(#|//) ?SOLUTION( NO PROMPT)?[ \t]*$", re.MULTILINE)
_SECRET_PROSE = re.compile(
    r"^.*BEGIN (MARK SCHEME|SOLUTION)(?s:.*?)(END \1.*|\Z)|^\W*SOLUTION\b(?s:.*)", re.MULTILINE
)
_ASSIGNED = re.compile(r"[ \t]*[\w.,\[\] ]{1,100}=(?!=)")


def has_answers(cell: str) -> bool:
    return "BEGIN SOLUTION" in cell or any(
        found.start() > cell.rfind("\n", 0, found.start()) + 1
        for found in _ANSWER_LINE.finditer(cell)
    )


def without_answers(prose: str) -> str:
    return _SECRET_PROSE.sub("", prose).strip()


def solution_and_starter(cell: str) -> tuple[str, str]:
    """A cell's solution, and what students get. Without markers, the whole cell is the solution."""
    solution = []
    starter = []
    region = ""
    for line in cell.split("\n"):
        if marker := _REGION.search(line):
            region = marker[2] if marker[1] == "BEGIN" else ""
            if region == "SOLUTION" and "NO PROMPT" not in line:
                starter.append(line.replace(marker[0], "YOUR CODE HERE"))
        elif region:
            solution += [line] * (region == "SOLUTION")
            starter += [line] * (region == "PROMPT")
        elif answer := _ANSWER_LINE.search(line):
            solution.append(line[: answer.start()])
            starter += [] if answer[2] else [_prompt_for(line)]
        else:
            solution.append(line)
            starter.append(line)
    return "\n".join(solution), "\n".join(starter) if has_answers(cell) else ""


def _prompt_for(line: str) -> str:
    assigned = _ASSIGNED.match(line)
    return f"{assigned[0]} ..." if assigned else f"{line.removesuffix(line.lstrip())}..."
