from csp.decorators import csp_replace
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_GET

from kcportal.accounts.access import for_admins
from kcportal.common.errors import Refused
from kcportal.common.forms import NameForm, valid
from kcportal.common.once import once
from kcportal.lms import registration
from kcportal.lms.forms import PlatformForm
from kcportal.lms.models import Platform
from kcportal.lms.views.frames import page


@for_admins
@once
def platforms(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        added = registration.add_platform(valid(NameForm(request.POST))["name"])
        return redirect("lms:platform", added.pk)
    listed = Platform.objects.select_related("registration")
    return render(request, "lms/platforms.html", {"platforms": listed})


@for_admins
def platform(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Platform, pk=pk)
    if "delete" in request.POST:
        registration.delete_platform(shown)
        return redirect("lms:platforms")
    secret = shown.registration.client_id  # before the form overwrites it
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
    if shown in registration.awaiting_registration():
        path = reverse("lms:register", args=[secret])
        context["one_address"] = request.build_absolute_uri(path)
    return render(request, "lms/platform.html", context)


@login_not_required
@never_cache
@require_GET
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["https:"]})  # type: ignore[arg-type]
def register(request: HttpRequest, secret: str) -> HttpResponse:
    """Any site may frame this, since the platform is not known yet."""
    try:
        return page("lms/registered.html", platform=registration.register(request, secret))
    except Refused as reason:
        return page("publishing/gone.html", status=403, reason=reason)
