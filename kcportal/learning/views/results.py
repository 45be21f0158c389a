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
from kcportal.learning.charts import chart
from kcportal.learning.forms import Filters
from kcportal.learning.jobs import analyse_data_set, catch_up_analysis
from kcportal.learning.kc_models import KC_MODELS, named_models
from kcportal.learning.models import Analysis
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.kcs import KcBook


def _frame(course: Course, pk: int, wanted_model: str = "") -> dict[str, Any]:
    data_set = get_object_or_404(course.data_sets, pk=pk)
    job = jobs_of(analyse_data_set, course).filter(arguments__data_set=pk).first()
    context: dict[str, Any] = {"data_set": data_set, "job": job}
    if analysis := Analysis.objects.filter(data_set=data_set).defer("values").first():
        if catching_up := catch_up_analysis(analysis):
            context |= {"job": catching_up, "is_behind": True}
        models = named_models(analysis.report, KcBook(course))
        key = next(key for key in (wanted_model, "patterns", "expert", "single") if key in models)
        context |= {
            "analysis": analysis,
            "report": analysis.report,
            "models": models,
            "model": models[key],
        }
    return context


@requires(Permission.USE_SUBMISSIONS)
def study(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """KC models, learning curves and KC-Finder. They are computed only once someone has asked."""
    context = _frame(course, pk, request.GET.get("model", ""))
    report = context.get("report", {})
    context["filters"] = _filters_of(report)
    if models := context.get("models"):
        kcs = sorted(context["model"]["kcs"], key=lambda kc: kc["label"] == "too little data")
        context |= {
            "best": next(iter(models.values())),
            "winners": [model for model in models.values() if model["beats_trivial"]],
            "absent": [each for key, each in KC_MODELS.items() if key not in models],
            "matrix": exports.q_matrix(report, context["model"]),
            "page": page_of(request, [kc | chart(kc["points"]) for kc in kcs], size=6),
            "candidates": _candidates(course, report),
        }
    return render(request, "learning/study.html", context)


def _filters_of(report: dict[str, Any]) -> Filters:
    dropped = {f"drop_{name}": each for name, each in report.get("filters", {}).items()}
    form = Filters(initial={name: each["on"] for name, each in dropped.items()})
    for name, each in dropped.items():
        form.fields[name].help_text = f"That is {counted(each['first_attempts'], 'first attempt')}."
    return form


def _candidates(course: Course, report: dict[str, Any]) -> list[dict[str, Any]]:
    book = KcBook(course)
    shown = [each for each in report["candidates"] if each["contrast"]]
    for each in shown:
        problem = report["problem_details"][each["contrast"]["problem"]]
        for side in each["contrast"]["sides"]:
            language = problem["language"]
            program = Activity(title=problem["title"], code=side["code"], language=language)
            side["snippet"] = Snippet(program, dict(side["lines"]))
        each["near"] = [book.name(key) for key in each["nearest"]]
    return shown


@requires(Permission.USE_SUBMISSIONS)
def export(request: HttpRequest, course: Course, pk: int, name: str) -> StreamingHttpResponse:
    context = _frame(course, pk, request.GET.get("model", ""))
    if context.get("is_behind"):
        raise Conflict("The analysis is catching up with a change. Download this once it is done.")
    match name if "report" in context else None:
        case "q-matrix":
            return download(
                "q-matrix.csv", exports.q_matrix(context["report"], context["model"]).lines()
            )
        case "values":
            return download("kc-values.csv", exports.values(context["analysis"]).lines())
        case "datashop":
            lines = exports.datashop(context["data_set"], context["report"], context["model"])
            return download("transactions.txt", lines)
    raise Http404
