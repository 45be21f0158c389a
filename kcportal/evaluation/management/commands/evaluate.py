from typing import Any

from django.core.management.base import CommandParser

from kcportal.courses.permissions import Permission
from kcportal.evaluation.jobs import evaluate_course
from kcportal.evaluation.models import Evaluation
from kcportal.evaluation.reports import Figures, Report
from kcportal.jobs.execution import execute_here
from kcportal.jobs.progress_bar import progress_bar
from kcportal.recommendations.commands import ModelCommand
from recommender.evaluation.retrieval import METRICS


class Command(ModelCommand):
    permission = Permission.TRAIN
    help = "Measure the portal's ranker against the course's own bundles."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--baselines", action="store_true", help="also measure other rankers")
        self.add_format(parser)

    def handle(self, *, name: str, baselines: bool, **options: Any) -> None:
        course = self.course_with_model(name)
        style = options["format"]
        with progress_bar() as show:
            execute_here(evaluate_course, course, show, baselines=baselines)
        report: Report = Evaluation.objects.get(course=course).report
        for ranker, reason in report["failed"].items():
            self.note(f"{ranker} could not be measured. {reason}")
        for remark in report["remarks"]:
            self.note(remark)
        rows = [
            {"ranker": ranker["name"], "finding": sought, **_columns(ranker, sought, style)}
            for ranker in report["rankers"]
            for sought in ranker["finding"]
        ]
        self.write_rows(style, list(rows[0]), [list(row.values()) for row in rows])


def _columns(ranker: Figures, sought: str, style: str) -> dict[str, Any]:
    """One ranker's figures. A table has room for the main figures; CSV and JSON get all of them."""
    figures = ranker["finding"][sought]
    if style == "table":
        shown = {m: "{mean:.3f} ({low:.2f}-{high:.2f})".format(**figures[m]) for m in METRICS}
        return {**shown, "ari": f"{ranker['structure']['ari']:.3f}"}
    suffixes = {"mean": "", "low": "_low", "high": "_high"}
    flat = {m + suffix: figures[m][part] for m in METRICS for part, suffix in suffixes.items()}
    return {**flat, **ranker["structure"]}
