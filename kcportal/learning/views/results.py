from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from kcportal.common.errors import Conflict
from kcportal.common.http import download, page_of
from kcportal.common.text import counted
from kcportal.courses.access import requires
from kcportal.courses.models import Activity, Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import jobs_of
from kcportal.learning import exports
from kcportal.learning.charts import Chart
from kcportal.learning.forms import Filters
from kcportal.learning.jobs import analyse_data_set, catch_up_analysis
from kcportal.learning.kc_models import KC_MODELS, named_models
from kcportal.learning.models import Analysis
from kcportal.learning.reports import Candidate, ProblemDetails, Report, Side
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.kcs import KcBook
from recommender.learning.curves import TOO_LITTLE_DATA


class Study:
    """A data set's last analysis, read with one of its KC models."""

    def __init__(self, analysis: Analysis, wanted_model: str) -> None:
        self.analysis = analysis
        self.report: Report = analysis.report
        self._book = KcBook(analysis.data_set.course)
        self.models = named_models(self.report, self._book)
        preferred = wanted_model, "patterns", "expert", "single"
        self.model = next(self.models[key] for key in preferred if key in self.models)
        self.winners = [each for each in self.models.values() if each.fit["beats_trivial"]]
        self.absent = [each for key, each in KC_MODELS.items() if key not in self.models]

    def charts(self) -> list[Chart]:
        charts = [Chart(name, curve) for name, curve in self.model.kcs]
        return sorted(charts, key=lambda chart: chart.curve["label"] == TOO_LITTLE_DATA)

    def matrix(self) -> list[tuple[str, list[bool]]]:
        """Each problem's title, and whether it needs each KC."""
        return [
            (problem["title"], [at in kc["problems"] for _, kc in self.model.kcs])
            for at, problem in enumerate(self.report["problem_details"])
        ]

    def candidates(self) -> Iterator[tuple[Candidate, list[str], list[tuple[Side, Snippet]]]]:
        """Each candidate that can be shown, the names of its nearest KCs, and its two sides."""
        for candidate in self.report["candidates"]:
            contrast = candidate["contrast"]
            if not contrast:
                continue
            problem = self.report["problem_details"][contrast["problem"]]
            sides = [(side, _snippet(problem, side)) for side in contrast["sides"]]
            yield candidate, [self._book.name(key) for key in candidate["nearest"]], sides


def _snippet(problem: ProblemDetails, side: Side) -> Snippet:
    program = Activity(title=problem["title"], code=side["code"], language=problem["language"])
    return Snippet(program, dict(side["lines"]))


@requires(Permission.USE_SUBMISSIONS)
def study(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """KC models, learning curves and KC-Finder. They are computed only once someone has asked."""
    data_set = get_object_or_404(course.data_sets, pk=pk)
    job = jobs_of(analyse_data_set, course).filter(arguments__data_set=pk).first()
    context: dict[str, Any] = {"data_set": data_set, "job": job, "filters": Filters()}
    analysis = Analysis.objects.filter(data_set=data_set).defer("values").first()
    if analysis:
        found = Study(analysis, request.GET.get("model", ""))
        catching_up = catch_up_analysis(analysis)
        context |= {
            "job": catching_up or job,
            "is_behind": bool(catching_up),
            "study": found,
            "report": found.report,
            "filters": _filters_of(found.report),
            "page": page_of(request, found.charts(), size=6),
        }
    return render(request, "learning/study.html", context)


def _filters_of(report: Report) -> Filters:
    dropped = {f"drop_{name}": each for name, each in report["filters"].items()}
    form = Filters(initial={name: each["on"] for name, each in dropped.items()})
    for name, each in dropped.items():
        count = each["first_attempts"]
        left_out = counted(count, "first attempt") if count else "nothing"
        form.fields[name].help_text = f"In this class, that leaves out {left_out}."
    return form


@requires(Permission.USE_SUBMISSIONS)
def export(request: HttpRequest, course: Course, pk: int, name: str) -> StreamingHttpResponse:
    analyses = Analysis.objects.filter(data_set__course=course).defer("values")
    analysis = get_object_or_404(analyses, data_set=pk)
    if catch_up_analysis(analysis):
        raise Conflict("The analysis is catching up with a change. Download this once it is done.")
    found = Study(analysis, request.GET.get("model", ""))
    match name:
        case "q-matrix":
            return download("q-matrix.csv", exports.q_matrix(found.report, found.model).lines())
        case "values":
            return download("kc-values.csv", exports.values(analysis).lines())
        case "datashop":
            lines = exports.datashop(analysis.data_set, found.report, found.model)
            return download("transactions.txt", lines)
    raise Http404
