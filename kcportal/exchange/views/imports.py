from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Refused
from kcportal.common.forms import NameForm, valid
from kcportal.common.http import back, page_of
from kcportal.common.once import once
from kcportal.courses.access import may_create_courses, requires
from kcportal.courses.actions import require_right_to_create
from kcportal.courses.holds import HOLDS, Hold
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.exchange import previews
from kcportal.exchange.choices import Choices
from kcportal.exchange.copying import copy_activity
from kcportal.exchange.forms import CopyInForm, FixForm, MappingForm
from kcportal.exchange.jobs import copy_for_next_term, import_upload, preview_upload
from kcportal.exchange.models import Status
from kcportal.exchange.splitting import split_activity
from kcportal.history.notices import announce
from kcportal.jobs.actions import enqueue_once, jobs_of
from kcportal.jobs.models import State
from kcportal.uploads.actions import discard, outcome_of, waiting
from kcportal.uploads.forms import LIMITS, receive
from kcportal.uploads.models import Purpose


@requires(Permission.EDIT_ACTIVITIES)
@once
def upload(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        received = receive(request, course, Purpose.ACTIVITIES, preview_upload)
        return redirect("exchange:preview", course.slug, received.pk)
    context = {"waiting": waiting(course, Purpose.ACTIVITIES), "limits": LIMITS}
    return render(request, "exchange/upload.html", context)


@requires(Permission.EDIT_ACTIVITIES)
def preview(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    if not (shown := waiting(course, Purpose.ACTIVITIES).filter(pk=pk).first()):
        if not (outcome := outcome_of(import_upload, course, pk)):
            raise Http404
        messages.success(request, outcome)
        return redirect(course)
    counts = previews.counts_of(shown)
    status = request.GET.get("status", "")
    holds = previews.holds_of(shown)
    concerns = previews.concerns_of(shown)
    if not (counts.get(status) or status in dict(holds) or status in concerns):
        status = next((each for each in counts if counts[each]), "")
    page = page_of(request, previews.rows_under(shown, status), size=200)
    context = {
        "upload": shown,
        "tabs": [(each, Status(each).label, count) for each, count in counts.items() if count],
        "status": status,
        "holds": holds,
        "hold": Hold(status) if status in HOLDS else None,
        "importable": sum(counts.values()) - counts[Status.SKIPPED],
        "conflicts": counts[Status.CONFLICT],
        "concerns": concerns.values(),
        "concern": concerns.get(status),
        "site": Choices.of(course, shown.options).site,
        "page": page,
        "are_skipped": any(row.status == Status.SKIPPED for row in page),
        "any_can_return": shown.rows.filter(status=Status.SKIPPED).exclude(handle="").exists(),
        "mapping": MappingForm(None, shown),
    }
    return render(request, "exchange/preview.html", context)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def change(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    shown = get_object_or_404(waiting(course, Purpose.ACTIVITIES), pk=pk)
    if (button := request.POST.get("do", "")) == "discard":
        discard(shown)
        return redirect("exchange:upload", course.slug)
    form = FixForm(request.POST, shown)
    mapping = MappingForm(request.POST, shown)
    if fixes := form.fixes(button):
        previews.fix(shown, form.chosen_rows(), **fixes)
    if reason := request.POST.get("release"):
        previews.fix(shown, shown.rows.filter(hold=reason), hold="")
    choices = form.choices(button)
    if choices or button == "map" or mapping.is_edited():
        choices = choices or Choices.of(course, shown.options)
        columns = mapping.chosen() if mapping.is_edited() else None
        previews.read_again(shown, user_of(request), columns, choices)
        if button == "confirm":
            messages.info(request, "It is read again with your changes. Check, then import.")
    elif button == "confirm":
        previews.confirm(shown, user_of(request))
    return back(request)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def split(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    parts, change = split_activity(get_object_or_404(course.activities, pk=pk), user_of(request))
    announce(request, change)
    return redirect(parts[0])


@requires(Permission.EXPORT)
def copy(request: HttpRequest, course: Course) -> HttpResponse:
    """The form, then the job's progress, and then on to the copy."""
    user = user_of(request)
    if request.method == "POST":
        require_right_to_create(user)
        title = valid(NameForm(request.POST))["name"]
        if title == course.title:
            raise Refused("Give the copy a title of its own, for example with the term in it.")
        enqueue_once(copy_for_next_term, course, user, title=title)
        return redirect(f"{request.path}?started")
    job = None
    if "started" in request.GET:
        job = jobs_of(copy_for_next_term, course).filter(started_by=user).first()
    if job and job.state == State.DONE:
        return redirect(get_object_or_404(Course, pk=job.arguments["copy"]))
    return render(
        request, "exchange/copy.html", {"job": job, "may_create": may_create_courses(user)}
    )


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def copy_in(request: HttpRequest, course: Course) -> HttpResponse:
    data = valid(CopyInForm(request.POST, course))
    activity, change = copy_activity(course, user_of(request), data["original"], data["topic"])
    announce(request, change)
    return redirect(activity)
