from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from kcportal.accounts.access import for_admins
from kcportal.common.forms import NameForm, valid
from kcportal.common.once import once
from kcportal.lms.forms import PlatformForm, add_platform
from kcportal.lms.models import Platform


@for_admins
@once
def platforms(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect("lms:platform", add_platform(valid(NameForm(request.POST))["name"]).pk)
    listed = Platform.objects.select_related("registration")
    return render(request, "lms/platforms.html", {"platforms": listed})


@for_admins
def platform(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Platform, pk=pk)
    if "delete" in request.POST:
        shown.registration.delete()
        return redirect("lms:platforms")
    form = PlatformForm(request.POST or None, shown)
    if form.is_valid():
        form.save_platform()
        messages.success(request, "Saved.")
        return redirect("lms:platform", pk)
    paths = {
        "Launch, redirect and deep linking URL": reverse("lms:launch"),
        "Login URL": reverse("lms:login", args=[shown.registration.uuid]),
        "Keyset URL": reverse("lms:keys"),
    }
    addresses = {label: request.build_absolute_uri(path) for label, path in paths.items()}
    context = {"platform": shown, "form": form, "addresses": addresses}
    return render(request, "lms/platform.html", context)
