"""Saying where a KC is and is not: an instructor's own KCs, and corrections to any other."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from django.utils.crypto import get_random_string

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import listed
from kcportal.courses.models import Activity, Course
from kcportal.history.models import Change
from kcportal.history.recording import Step, recording
from kcportal.recommendations.kcs import EDITABLE, PART, KcBook, check_consistency
from kcportal.recommendations.tagger import rule_of
from recommender.kcs.vocabulary import OWN

MOST_OWN_KCS = 50

Lines = Mapping[Activity, Sequence[int]]  # no lines say that the activity does not show the KC


def create_kc(
    course: Course, user: User, name: str, lines: Lines, split_from: str = ""
) -> tuple[str, Change]:
    """Make an own KC from marked lines.

    Its key, and the step. With `split_from`, these activities leave that KC for the new one.
    """
    with recording(course, user) as step:
        if len(KcBook(course).own) >= MOST_OWN_KCS:
            raise Refused(f"A course may have {MOST_OWN_KCS} KCs of your own. Delete one first.")
        if not (
            split_from or all(rule_of(a.code, a.language, tuple(own)) for a, own in lines.items())
        ):
            raise Refused("Those lines hold no code that a rule could find. Tick some that do.")
        key = (PART if split_from else OWN) + get_random_string(10).upper()
        step.watch("kc", [key])
        course.kc_edits.create(key=key, name=name, split_from=split_from)
        check_consistency(course, renamed=[key])
        _store_markings(step, key, lines)
        if split_from:
            _store_markings(step, split_from, dict.fromkeys(lines, ()))
        step.change.summary = f"Made the KC “{name}” from {listed(list(lines))}"
    return key, step.change


def say_where(course: Course, user: User, key: str, lines: Lines, seen: str = "") -> Change:
    """Add a KC to some lines, beside those that it was given before, or take it off."""
    with recording(course, user) as step:
        book = KcBook(course)
        if key not in book:
            raise Conflict("That KC no longer exists.")
        _check_seen(course, key, seen)
        examples = course.kc_examples.filter(key=key, activity__in=list(lines))
        earlier = {example.activity_id: example.current_lines for example in examples}
        lines = {a: own and sorted({*own, *earlier.get(a.pk, ())}) for a, own in lines.items()}
        _store_markings(step, key, lines)
        verb = "Added “{}” to {}" if any(lines.values()) else "Took “{}” off {}"
        step.change.summary = verb.format(book.name(key), listed(list(lines)))
    return step.change


def delete_kc(course: Course, user: User, key: str, seen: str = "") -> Change:
    with recording(course, user) as step:
        course.lock()
        book = KcBook(course)
        examples = course.kc_examples.filter(key=key)
        if key not in book.own:
            raise Conflict("Only a KC of your own can be deleted. Any other can be ignored.")
        if key in book.merges.values():
            raise Refused("Other KCs are merged into it. Undo that first.")
        _check_seen(course, key, seen)
        # The activities that were split off go back.
        members = list(examples.values_list("activity", flat=True))
        examples |= course.kc_examples.filter(
            key=book.edit(key).split_from, activity__in=members, code=""
        )
        step.watch("kc", [key])
        step.watch("kc-example", [f"{each.key} {each.activity_id}" for each in examples])
        examples.delete()
        course.kc_edits.filter(key=key).delete()
        step.change.summary = f"Deleted the KC “{book.name(key)}”"
    return step.change


def state_of(course: Course, key: str) -> str:
    """A digest of all that was said of a KC, which a page sends back with a change."""
    examples = (
        course.kc_examples.filter(key=key).order_by("activity").values_list("activity", "lines")
    )
    edits = course.kc_edits.filter(key=key).values_list(*EDITABLE)
    return sha256(repr([*examples, *edits]).encode()).hexdigest()[:16]


def _check_seen(course: Course, key: str, seen: str) -> None:
    if seen and seen != state_of(course, key):
        raise Conflict("Someone has just changed this KC. Look at it again, and then decide.")


def _store_markings(step: Step, key: str, lines: Lines) -> None:
    step.course.lock()
    merged = [other for other, head in KcBook(step.course).merges.items() if head == key]
    for activity, own in lines.items():
        # Taking a KC off also takes off those that are shown as it.
        for each in [key] if own else [key, *merged]:
            step.watch("kc-example", [f"{each} {activity.pk}"])
            values = {"lines": sorted(own), "code": activity.code if own else ""}
            step.course.kc_examples.update_or_create(key=each, activity=activity, defaults=values)
