"""The challenges that someone goes through in Prepare, and how far they have come."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from kcportal.accounts.models import User
from kcportal.courses.access import may
from kcportal.courses.models import IN_BOOK_ORDER, Activity, Course, Kind, Topic
from kcportal.courses.permissions import Permission
from kcportal.publishing.models import Tally
from kcportal.recommendations.models import Choice
from kcportal.solving.queue import unsolved_in

_COMPLAINTS_TO_HEED = 3  # one student's bad evening sends nothing back


@dataclass
class Task:
    """A challenge, with what people have said of its help."""

    pk: int
    number: int  # its place in the list that it was asked for in, from 1
    choice: Choice | None = None  # an instructor's
    suggestions: list[Choice] = field(default_factory=list)  # of TAs
    tally: Tally | None = None  # of the help that students get now
    own: Choice | None = None  # the answer of the person who is asked

    @property
    def did_not_help(self) -> bool:
        """Whether most students say so, and enough of them since an instructor last looked."""
        if not self.tally or self.tally.did_not_help <= self.tally.helped:
            return False
        seen = self.choice.complaints_seen if self.choice else 0
        return self.tally.did_not_help - seen >= _COMPLAINTS_TO_HEED

    @property
    def is_done(self) -> bool:
        if self.own and self.own.is_suggestion:
            return True
        return bool(self.choice) and not self.did_not_help


def tasks_for(user: User, course: Course, pks: Iterable[int], **conditions: Any) -> list[Task]:
    """Return the challenges' tasks. `conditions` on a choice or a tally narrow what is read."""
    decides = may(user, Permission.CURATE, course)
    choices = defaultdict(list)
    for choice in course.choices.filter(**conditions).select_related("made_by"):
        choices[choice.challenge_id].append(choice)
    tallies = {(t.challenge_id, t.example_id): t for t in course.tallies.filter(**conditions)}
    tasks = [Task(pk, number) for number, pk in enumerate(pks, 1)]
    for task in tasks:
        for choice in choices.get(task.pk, ()):
            if not choice.is_suggestion:
                task.choice = choice
            elif decides or choice.made_by == user:  # so that two TAs stay independent
                task.suggestions.append(choice)
        task.own = task.choice if decides else next(iter(task.suggestions), None)
        task.tally = tallies.get((task.pk, task.choice.example_id if task.choice else None))
    return tasks


def task_for(user: User, challenge: Activity) -> Task:
    return tasks_for(user, challenge.course, [challenge.pk], challenge=challenge)[0]


def tasks_in(user: User, course: Course, topic: Topic | None) -> list[Task]:
    """A topic's tasks in the order of its book. Those whose help did not help come first."""
    pks = challenges_of(course).filter(topic=topic).order_by(*IN_BOOK_ORDER)
    tasks = tasks_for(user, course, pks.values_list("pk", flat=True), challenge__topic=topic)
    return sorted(tasks, key=lambda task: not task.did_not_help)


def unsolved_tasks(user: User, course: Course) -> list[Task]:
    return tasks_for(user, course, unsolved_in(course), challenge__is_unsolved=True)


def challenges_of(course: Course) -> QuerySet[Activity]:
    return course.activities.filter(kind=Kind.CHALLENGE)


def next_open(tasks: list[Task], after: int | None = None) -> Task | None:
    """The first task that is not done, looking on from one of them and then from the start."""
    pks = [task.pk for task in tasks]
    start = pks.index(after) + 1 if after in pks else 0
    return next((task for task in tasks[start:] + tasks[:start] if not task.is_done), None)
