from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Refused
from kcportal.common.forms import NameForm, valid
from kcportal.courses.access import for_instructors
from kcportal.courses.models import Course
from kcportal.exchange.copying import copy_course
from kcportal.exchange.formats import read_course
from kcportal.exchange.importing import import_records
from kcportal.recommendations.versions import active_version
from kcportal.training.actions import request_training


class UploadForm(forms.Form):
    file = forms.FileField(help_text="JSONL or CSV.")


@for_instructors
def upload(request: HttpRequest, course: Course) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        file = form.cleaned_data["file"]
        if file.size > settings.MAX_UPLOAD_BYTES:
            raise Refused(f"{file.name} is larger than {settings.MAX_UPLOAD_BYTES >> 20} MB.")
        reading = read_course(file.name, file.read())
        messages.success(request, f"Imported: {import_records(course, reading.records)}.")
        if not active_version(course):
            request_training(course, user_of(request))
        if not reading.skipped:
            return redirect(course)
        context["skipped"] = reading.skipped
    return render(request, "exchange/upload.html", context)


@for_instructors
@require_POST
def copy(request: HttpRequest, course: Course) -> HttpResponse:
    return redirect(copy_course(course, valid(NameForm(request.POST))["name"], user_of(request)))
