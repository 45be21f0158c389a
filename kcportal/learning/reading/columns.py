"""Which column of a log holds what."""

import re
from collections.abc import Mapping, Sequence

from kcportal.common.sheets import find_columns, words_of

NAMES = {
    "student": "subject id, student id, student, user id, =uid, username, user, learner, subject, "
    "email, github username",
    "problem": "problem id, problem, problem name, question id, question, exercise id, exercise, "
    "activity id, activity, task id, task",
    "time": "server timestamp, timestamp, time stamp, submitted at, submit time, submission time, "
    "date time, =time",
    "date": "=date, submission date",
    "order": "order, order id, sequence, attempt, attempt number",
    "correct": "correct, correctness, passed, outcome, result, verdict",
    "score": "score, grade, points, points awarded",
    "most": "max score, max points, points possible, points available, out of",
    "code": "code, source code, source, submitted answer, submission, answer",
    "state": "code state id",
    "event": "event type",
    "run": "execution id, parent event id",
    "assignment": "assignment id, assignment",
    "tries": "attempts",
    "eventually": "correct eventually",
}
_OTHER_OWNERS = "exit status error course due elapsed run response start true".split()
_PERSONAL = re.compile(
    r"(x )?((student|subject|user|learner|author|partner|first|last|full|given|family|display"
    r"|middle|nick|sur|sis|net|login|canvas|github) ?)*(name|e ?mail( address)?|id|id ?number"
    r"|number|login|user|student|uid|uin|sid)"
)
# ProgSnap2's names are exact. `Correct` and `Code` are what real exports add.
_PROGSNAP = {
    "student": "SubjectID",
    "problem": "ProblemID AssignmentID",
    "time": "ServerTimestamp",
    "zone": "ServerTimezone",
    "client time": "ClientTimestamp",
    "client zone": "ClientTimezone",
    "order": "Order",
    "correct": "Correct",
    "score": "Score",
    "test": "ExecutionResult",
    "code": "Code",
    "state": "CodeStateID",
    "event": "EventType",
    "run": "ExecutionID ParentEventID",
    "assignment": "AssignmentID",
}


def columns_in(
    header: Sequence[str], chosen: Mapping[str, str] | None = None
) -> dict[str, list[str]]:
    """The best columns for each field. `chosen` is what a person has said."""
    spelled = {name.casefold(): name for name in header}
    if {"subjectid", "eventtype"} <= spelled.keys():
        options = {field: map(spelled.get, n.casefold().split()) for field, n in _PROGSNAP.items()}
        found = {field: list(filter(None, names))[:1] for field, names in options.items()}
    else:
        found = find_columns(header, NAMES, _OTHER_OWNERS)
        # Where the points have a column of their own, the score is a share already.
        points = [name for name in header if words_of(name)[-1:] == ["points"]]
        if set(points) - {*found.get("most", []), *found.get("score", [])}:
            found.pop("most", None)
    for field, column in (chosen or {}).items():
        if column in header:
            found[field] = [column]
            found.pop({"score": "correct", "correct": "score"}.get(field, ""), None)
    return {field: columns for field, columns in found.items() if columns}


def personal_columns(header: Sequence[str]) -> list[int]:
    """The places of the columns that may say who a student is. A bare `id` is the row's own."""
    names = (" ".join(words_of(column[:100])) for column in header)
    return [
        at
        for at, name in enumerate(names)
        if _PERSONAL.fullmatch(name) and name not in ("id", "number")
    ]
