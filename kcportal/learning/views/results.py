from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from kcportal.common.errors import Conflict
from kcportal.common.http import download, page_of
from kcportal.courses.access import requires
from kcportal.courses.models import Activity, Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import jobs_of
from kcportal.learning import exports
from kcportal.learning.charts import chart
from kcportal.learning.jobs import analyse_data_set, catch_up_analysis
from kcportal.learning.kc_models import KC_MODELS, named_models
from kcportal.learning.models import Analysis
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.kcs import KcBook


def frame(course: Course, pk: int, wanted_model: str = "") -> dict[str, Any]:
    """What every page of a data set shows."""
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
def contest(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    context = frame(course, pk, request.GET.get("model", ""))
    if models := context.get("models"):
        context["best"] = next(iter(models.values()))
        context["winners"] = [model for model in models.values() if model["beats_trivial"]]
        context["absent"] = [each for key, each in KC_MODELS.items() if key not in models]
        context["matrix"] = exports.q_matrix(context["report"], context["model"])
    return render(request, "learning/contest.html", context)


@requires(Permission.USE_SUBMISSIONS)
def curves(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    context = frame(course, pk, request.GET.get("model", ""))
    if "model" in context:
        kcs = sorted(context["model"]["kcs"], key=lambda kc: kc["label"] == "too little data")
        context["page"] = page_of(request, [kc | chart(kc["points"]) for kc in kcs], size=24)
    return render(request, "learning/curves.html", context)


@requires(Permission.USE_SUBMISSIONS)
def candidates(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    context = frame(course, pk)
    book = KcBook(course)
    if report := context.get("report"):
        page = page_of(request, [each for each in report["candidates"] if each["contrast"]], size=6)
        for each in page:
            problem = report["problem_details"][each["contrast"]["problem"]]
            for side in each["contrast"]["sides"]:
                program = Activity(
                    title=problem["title"], code=side["code"], language=problem["language"]
                )
                side["snippet"] = Snippet(program, dict(side["lines"]))
            each |= chart(each["points"]) | {"near": [book.name(key) for key in each["nearest"]]}
        context["page"] = page
    return render(request, "learning/candidates.html", context)


@requires(Permission.USE_SUBMISSIONS)
def export(request: HttpRequest, course: Course, pk: int, name: str) -> StreamingHttpResponse:
    context = frame(course, pk, request.GET.get("model", ""))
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
