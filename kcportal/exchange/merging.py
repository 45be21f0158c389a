"""What an import would do to each activity: a three-way merge, field by field."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kcportal.courses.markings import Markings
from kcportal.courses.models import Activity, Course
from kcportal.exchange.matching import digest, last_said, match
from kcportal.exchange.models import Status
from kcportal.exchange.records import Record

_BY_LINE = ("blanks", "notes")


def value_of(activity: Activity, name: str) -> Any:
    if name == "bundle":
        return activity.placement.bundle.name if hasattr(activity, "placement") else ""
    return str(activity.topic or "") if name == "topic" else getattr(activity, name)


@dataclass
class Step:
    record: Record
    activity: Activity | None
    taken: dict[str, Any]  # the file's values that replace the portal's
    conflicts: dict[str, list[Any]] = field(default_factory=dict)  # the portal's, then the file's
    renumbered: list[str] = field(default_factory=list)  # fields by line that suit the file's code
    place: int | None = None  # in its book
    is_moved: bool = False  # to that place, which is no change to report

    @property
    def effect(self) -> Status:
        if not self.activity:
            return Status.NEW
        return Status.CHANGED if self.taken else Status.UNCHANGED

    @property
    def status(self) -> Status:
        return Status.CONFLICT if self.conflicts else self.effect

    def let_file_win(self) -> None:
        names = [*self.conflicts, *(self.renumbered if "code" in self.conflicts else ())]
        self.taken |= {name: self.record.values[name] for name in names}
        self.conflicts = {}


def plan(course: Course, records: Sequence[Record]) -> list[Step]:
    activities = course.activities.select_related("topic", "origin", "placement__bundle")
    renamed = _renamed_topics(course, activities)
    steps = []
    for record, activity, is_doubtful in match(records, list(activities)):
        step = _merge(record, activity) if activity else Step(record, None, dict(record.values))
        if "topic" in step.taken:
            topic = step.taken["topic"]
            step.taken["topic"] = renamed.get(digest("topic", topic), topic)
            if activity and step.taken["topic"] == value_of(activity, "topic"):
                del step.taken["topic"]
        if activity and is_doubtful:
            step.conflicts |= {n: [value_of(activity, n), v] for n, v in step.taken.items()}
            step.taken = {}
        steps.append(step)
    _give_places(steps, activities)
    return steps


def _give_places(steps: Sequence[Step], activities: Iterable[Activity]) -> None:
    """Number the activities in the file's order. A part of a book keeps its place in the whole."""
    updated = {step.activity.pk for step in steps if step.activity}
    others = [each.place for each in activities if each.place and each.pk not in updated]
    own = [step.activity.place for step in steps if step.activity and step.activity.place]
    before = min(own, default=max(others, default=0) + 1) - 1 if others else 0
    first = min((step.record.place for step in steps if step.record.place), default=1)
    for step in steps:
        old = step.activity.place if step.activity else None
        place = step.record.place
        step.place = (before + place - first + 1 if others else place) if place else old
        step.is_moved = step.place != old


def _renamed_topics(course: Course, activities: Iterable[Activity]) -> dict[str, str]:
    """Map the digest of each topic name that only files still use to its name today."""
    homes: dict[str, Counter[str]] = defaultdict(Counter)
    for activity in activities:
        if activity.topic and (said := last_said(activity).get("topic")):
            homes[said][activity.topic.name] += 1
    in_use = {digest("topic", name) for name in ("", *course.topics.values_list("name", flat=True))}
    return {said: now.most_common(1)[0][0] for said, now in homes.items() if said not in in_use}


def _merge(record: Record, activity: Activity) -> Step:
    step = Step(record, activity, {})
    said = last_said(activity)
    for name, theirs in record.values.items():
        ours = value_of(activity, name)
        if name == "hold":
            continue
        if digest(name, theirs) in (digest(name, ours), said.get(name)):
            continue
        if name == "code" and not theirs:  # a file without the solution does not take it away
            continue
        if digest(name, ours) == said.get(name, digest(name, _unset(activity, name))):
            step.taken[name] = theirs
        else:
            step.conflicts[name] = [ours, theirs]
    if activity.code != record.values["code"]:
        _merge_by_line(step, activity, said)
    _merge_hold(step, activity, said)
    return step


def _merge_hold(step: Step, activity: Activity, said: dict[str, str]) -> None:
    """A release stands, until the file has a new reason or changes what students would read."""
    hold = step.record.values["hold"]
    is_new_reason = digest("hold", hold) != said.get("hold", digest("hold", ""))
    is_rewritten = not {*step.taken, *step.conflicts}.isdisjoint(("code", "starter", "statement"))
    if hold != activity.hold and (is_new_reason or (hold and is_rewritten)):
        step.taken["hold"] = hold


def _merge_by_line(step: Step, activity: Activity, said: dict[str, str]) -> None:
    """Merge blanks and notes.

    Line numbers mean something only beside the code that they came with.
    """
    values = step.record.values
    set_in_portal = {name for name in _BY_LINE if step.conflicts.pop(name, None)}
    for name in _BY_LINE:
        step.taken.pop(name, None)
    step.renumbered = [n for n in _BY_LINE if _is_renumbered(n, step.record, activity, said)]
    if "code" not in step.taken:
        return
    followed = Markings.of(activity).followed_into(values["code"])
    for name in step.renumbered:
        if name in set_in_portal and getattr(followed, name) != values[name]:
            step.conflicts[name] = [getattr(followed, name), values[name]]
        else:
            step.taken[name] = values[name]


def _is_renumbered(name: str, record: Record, activity: Activity, said: dict[str, str]) -> bool:
    """Whether the file's line numbers were written for its present code.

    Numbers that stayed as they were while the code changed were most likely forgotten. The
    portal's blanks and notes then follow their lines instead.
    """
    if name not in record.values:
        return False
    earlier = said.get(name), digest(name, value_of(activity, name))
    return digest(name, record.values[name]) not in earlier


def _unset(activity: Activity, name: str) -> Any:
    return value_of(Activity(title=activity.key), name)
