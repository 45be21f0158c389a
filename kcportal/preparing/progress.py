"""How far each topic of a course is prepared."""

from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from kcportal.accounts.models import User
from kcportal.courses.models import Course, Topic
from kcportal.preparing.queue import challenges_of, tasks_for


class Progress(NamedTuple):
    topic: Topic | None
    challenges: int
    chosen: int  # "none fits" included
    suggested: int  # by a TA, and not yet chosen
    did_not_help: int

    @property
    def is_prepared(self) -> bool:
        return self.chosen == self.challenges and not self.did_not_help


def progress_in(course: Course, user: User) -> list[Progress]:
    """The topics that have challenges, in teaching order."""
    sizes = _by_topic(challenges_of(course), "topic", "pk")
    final = course.choices.final()
    chosen = _by_topic(final, "challenge__topic", "challenge")
    waiting = course.choices.exclude(challenge__in=final.values("challenge"))
    suggested = _by_topic(waiting, "challenge__topic", "challenge")
    doubted = course.tallies.filter(did_not_help__gt=0).values("challenge")
    tasks = tasks_for(user, course, {row["challenge"] for row in doubted}, challenge__in=doubted)
    sent_back = challenges_of(course).filter(
        pk__in=[task.pk for task in tasks if task.did_not_help]
    )
    unhelpful = _by_topic(sent_back, "topic", "pk")
    found = []
    for topic in [*course.topics.all(), None]:
        pk = topic.pk if topic else None
        if pk in sizes:
            counts = (each.get(pk, 0) for each in (sizes, chosen, suggested, unhelpful))
            found.append(Progress(topic, *counts))
    return found


def _by_topic(rows: QuerySet[Any], topic: str, counted: str) -> dict[int | None, int]:
    return dict(rows.order_by().values_list(topic).annotate(Count(counted, distinct=True)))
