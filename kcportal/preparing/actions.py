"""Choosing a challenge's help. A TA's choice is stored as a suggestion."""

from collections.abc import Sequence

from django.db.models import QuerySet

from kcportal.accounts.models import User
from kcportal.bundles.lessons import lessons_of
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.access import may
from kcportal.courses.models import Activity, Course, Kind
from kcportal.courses.permissions import Permission
from kcportal.history.models import Change
from kcportal.history.recording import recording
from kcportal.history.undoing import latest_steps, undo
from kcportal.publishing.help import Screen
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.models import Choice
from kcportal.recommendations.versions import NoModel

NOTHING_YET = "open"  # what a page says it saw, where no instructor had chosen


def choose(
    user: User,
    challenge: Activity,
    example: Activity | None,
    idea: str = "",
    passed_over: Sequence[Activity] = (),
    seen: str | None = None,
) -> Choice:
    """Choose an example, or that none fits. `seen` is the choice that the page showed."""
    course = challenge.course
    if challenge.kind != Kind.CHALLENGE:
        raise Refused(f"“{challenge}” is no challenge, and so takes no help.")
    if example and (obstacle := Screen(lessons_of(course), challenge).obstacle_to(example)):
        raise Refused(f"Students cannot get “{example}” as help. {obstacle}")
    idea = _idea_of(example, challenge, idea) if example else ""
    is_suggestion = not may(user, Permission.CURATE, course)
    with recording(course, user) as step:
        step.watch("choice", [challenge.pk])
        current = course.choices.final().filter(challenge=challenge).first()
        is_anothers = current and current.made_by != user and not is_suggestion
        if current and is_anothers and seen not in (None, as_seen(current)):
            raise Conflict(f"{current.made_by} has just chosen its help, so nothing was done.")
        earlier = _own(user, challenge).first()
        keys = [each.key for each in passed_over if each != example]
        if earlier and earlier.example == example:
            keys = earlier.passed_over  # it now leads the list, and so passes over nothing
        tally = course.tallies.filter(challenge=challenge, example=example).first()
        _own(user, challenge).delete()
        choice = course.choices.create(
            challenge=challenge,
            example=example,
            idea=idea,
            passed_over=keys,
            made_by=user,
            is_suggestion=is_suggestion,
            complaints_seen=tally.did_not_help if tally else 0,
        )
        verb = "Suggested" if is_suggestion else "Chose"
        what = f"“{example}”" if example else "no example"
        step.change.summary = f"{verb} {what} as help with “{challenge}”"
    return choice


def _idea_of(example: Activity, challenge: Activity, wanted: str) -> str:
    """The KC that was asked for, or else the point of the match. Retraining does not change it."""
    try:
        comparison = compare(catalogue_of(challenge.course), challenge, example)
    except NoModel:
        return ""
    if wanted and wanted not in comparison.ideas:
        raise Refused(f"“{example}” does not show that idea, so nothing was done.")
    return wanted or next((share.key for share in comparison.leading if share.right), "")


def as_seen(choice: Choice | None) -> str:
    return str(choice.example_id) if choice else NOTHING_YET


def take_back(user: User, challenge: Activity) -> None:
    """Remove the challenge's chosen help, or a TA's own suggestion."""
    with recording(challenge.course, user) as step:
        step.watch("choice", [challenge.pk])
        _own(user, challenge).delete()
        step.change.summary = f"Took back the help with “{challenge}”"


def _own(user: User, challenge: Activity) -> QuerySet[Choice]:
    """What this person's answer replaces. Instructors share one choice."""
    choices = Choice.with_hidden.filter(challenge=challenge)
    if may(user, Permission.CURATE, challenge.course):
        return choices.filter(is_suggestion=False)
    return choices.filter(is_suggestion=True, made_by=user)


def latest_choice(course: Course, user: User) -> Change | None:
    """The person's last step, if that was a choice."""
    step = latest_steps(course, user)["undoable"]
    return step if step and _challenge_of(step) else None


def undo_choice(change: Change, user: User) -> int:
    """Undo one of the person's own choices, as TAs may too. It returns the challenge's number."""
    challenge = _challenge_of(change)
    if not challenge or change.author != user:
        raise Refused("Only your own choices of help can be undone here.")
    undo(change, user)
    return challenge


def _challenge_of(change: Change) -> int | None:
    fact, _, subject = next(iter(change.after), "").partition(" ")
    return int(subject) if fact == "choice" else None
