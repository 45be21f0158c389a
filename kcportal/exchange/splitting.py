"""A long file of unrelated functions as one activity for each."""

from dataclasses import replace
from itertools import pairwise

from scipy.cluster.hierarchy import DisjointSet

from kcportal.accounts.models import User
from kcportal.bundles.facts import Slot, set_places
from kcportal.bundles.models import Placement
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import listed
from kcportal.courses.activities import save_activity
from kcportal.courses.models import Activity
from kcportal.courses.programs import check_code
from kcportal.exchange.records import Record
from kcportal.history.deletion import mark_deleted
from kcportal.history.models import Change
from kcportal.history.recording import recording
from recommender.syntax import LANGUAGES, parse
from recommender.syntax.source import split_lines
from recommender.syntax.tree import Class, Function, Node

_PART_OF_THE_WHOLE = ("starter", "blanks", "notes", "blanks_in_doubt", "bundle", "output")


_SHARED_BY_THE_PARTS = ("course", "kind", "topic", "language", "statement", "url", "hold")


def parts_of(code: str, language: str) -> dict[str, str]:
    """A file's parts by name.

    Definitions that use one another stay together, and the driver is dropped.
    """
    definitions = _definitions(parse(code, language).body.statements)
    if any(a.span.last_line >= b.span.first_line for a, b in pairwise(definitions)):
        return {}  # they share lines
    groups = DisjointSet(each.name for each in definitions)
    for definition in definitions:
        for node in definition.walk():
            if node.word in groups and node.label in ("call", "new", "var"):
                groups.merge(definition.name, node.word)

    lines = split_lines(code)
    comment = (LANGUAGES[language].line_comment, "/*", "*", "@")
    pieces: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    for definition in definitions:
        start = definition.span.first_line - 1
        while start and lines[start - 1].lstrip().startswith(comment):
            start -= 1
        group = groups[definition.name]
        pieces.setdefault(group, []).append("\n".join(lines[start : definition.span.last_line]))
        names[group] = definition.name  # helpers come first
    return {names[group]: "\n\n".join(each) + "\n" for group, each in pieces.items()}


def _definitions(statements: list[Node]) -> list[Function | Class]:
    found: list[Function | Class] = []
    for node in statements:
        if isinstance(node, Class) and node.is_namespace:
            found += _definitions(node.body.statements)
        elif isinstance(node, Function | Class) and node.name not in ("main", ""):
            found.append(node)
    return found


def split_record(whole: Record) -> list[Record]:
    language = whole.values["language"]
    if len(parts := parts_of(whole.values["code"], language)) < 2:
        return [replace(whole, warnings=[*whole.warnings, "It has no unrelated functions."])]
    shared = {name: v for name, v in whole.values.items() if name not in _PART_OF_THE_WHOLE}
    return [
        replace(
            whole,
            source=f"{whole.source}, {name}",
            key=_key(whole.key, name),
            values=shared | {"title": name[:300], "code": code},
            error_line=check_code(code, language),
            warnings=[],
        )
        for name, code in parts.items()
    ]


def split_activity(whole: Activity, user: User) -> tuple[list[Activity], Change]:
    """Put an activity for each part in the place of the whole, in one step that can be undone."""
    if len(parts := parts_of(whole.code, whole.language)) < 2:
        raise Refused("It has no functions that are unrelated to one another.")
    shared = {name: getattr(whole, name) for name in _SHARED_BY_THE_PARTS}
    activities = [
        Activity(key=_key(whole.key, name), title=name[:300], code=code, **shared)
        for name, code in parts.items()
    ]
    with recording(whole.course, user) as step:
        if not whole.course.activities.filter(pk=whole.pk, revision=whole.revision).exists():
            raise Conflict("Someone else has just changed it, so it was not split.")
        for activity in activities:
            save_activity(activity)
        pks = [activity.pk for activity in activities]
        step.created("deleted", pks, before=True)
        if placement := Placement.objects.filter(activity=whole).first():
            set_places(step, dict.fromkeys(pks, Slot(placement.bundle_id, placement.position)))
        mark_deleted(step, [whole.pk])
        step.change.summary = f"Split “{whole}” into {listed(activities)}"
    return activities, step.change


def _key(whole: str, name: str) -> str:
    return f"{whole[:220]}#{name[:79]}"
