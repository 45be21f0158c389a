from collections.abc import Iterable
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common.commands import positive
from kcportal.common.errors import Refused
from kcportal.courses.models import Activity
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import complete_catalogue_of
from kcportal.recommendations.commands import ModelCommand
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.ranking import (
    KIND_FILTERS,
    LANGUAGE_FILTERS,
    Filters,
    Match,
    comes_later,
    recommend,
    recommend_for_all,
)


class Command(ModelCommand):
    permission = Permission.READ_ACTIVITIES
    help = "Rank related activities for one activity, or for all of them."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--activity", metavar="ID")
        parser.add_argument("--kind", choices=KIND_FILTERS, default="other")
        parser.add_argument("--language", choices=LANGUAGE_FILTERS, default="same")
        parser.add_argument(
            "--up-to-here", action="store_true", help="leave out what comes in a later topic"
        )
        parser.add_argument("--top", type=positive, default=5, metavar="N")
        self.add_format(parser)

    def handle(self, *, name: str, activity: str | None, top: int, **options: Any) -> None:
        course = self.course_with_model(name)
        chosen = course.activities.filter(key=activity).first()
        if activity is not None and not chosen:
            raise Refused(f"{course} has no activity with the id {activity}.")
        catalogue = complete_catalogue_of(course)
        filters = Filters(options["kind"], options["language"], options["up_to_here"])
        columns = ["activity", "rank", "recommended", "score", "comes_later"]
        if options["format"] == "csv":  # programs read its four columns by position
            columns.pop()
        lists: Iterable[tuple[Activity | Entry, list[Match]]] = (
            [(chosen, recommend(catalogue, chosen, filters, top))]
            if chosen
            else recommend_for_all(catalogue, filters, top)
        )
        rows = (
            (each.key, rank, other.key, round(score, 6), comes_later(catalogue, other, each))
            for each, matches in lists
            for rank, (other, score, _) in enumerate(matches, 1)
        )
        self.write_rows(options["format"], columns, (row[: len(columns)] for row in rows))
