"""Gradescope's export of one assignment: a folder for each student's active submission."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from kcportal.common.errors import Refused
from kcportal.common.sheets import Sheet
from kcportal.learning.reading.cells import number
from kcportal.learning.reading.platforms import PLAIN_COLUMNS
from kcportal.learning.reading.progsnap import code_in
from kcportal.uploads.files import File


def is_metadata(file: File) -> bool:
    return file.path.name.casefold() == "submission_metadata.yml"


def read(metadata: File, files: Sequence[File]) -> Sheet:
    """Read an export as a plain log. Earlier attempts have a time and a score, and no code."""
    try:
        # This loader builds only strings, lists and dictionaries, whatever Ruby's tags say.
        submissions = yaml.load(metadata.text(), yaml.BaseLoader)
        return Sheet(PLAIN_COLUMNS, iter(list(enumerate(_rows(submissions, metadata, files), 1))))
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError) as error:
        raise Refused("It is not laid out as Gradescope's list of submissions.") from error


def _rows(submissions: Any, metadata: File, files: Sequence[File]) -> Iterator[list[str]]:
    root = metadata.path.parent
    folders = defaultdict(list)
    for file in files:
        if file.path.is_relative_to(root):
            folders[file.path.relative_to(root).parts[0]].append(file)
    problem = root.name.removesuffix("_export") or "Assignment"
    most = max(map(_full_marks, submissions.values()), default=0)
    for folder, active in submissions.items():
        people = active[":submitters"]
        student = people[0].get(":email") or people[0].get(":sid") or people[0][":name"]
        names = " ".join(f"{each.get(':name', '')} {each.get(':sid', '')}" for each in people)
        attempts = [(earlier, "") for earlier in active.get(":history") or []]
        for attempt, code in [*attempts, (active, code_in(folders[folder]))]:
            cells = student, names, problem, attempt[":created_at"], attempt.get(":score", "")
            yield [*map(str.strip, cells), str(most or ""), code]


def _full_marks(submission: Any) -> float:
    """What the autograder's tests are worth together. A run that crashed lists none."""
    tests = (submission.get(":results") or {}).get("tests") or []
    return sum(number(test.get("max_score", "")) or 0 for test in tests)
