from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.db import transaction
from lti_tool.models import LtiRegistration

from kcportal.lms.models import Platform

# They go into a header, so nothing but a scheme, a host and a port may pass.
_IS_ORIGIN = RegexValidator(
    r"\Ahttps?://[A-Za-z0-9.-]+(:\d+)?\Z", "Write each as in https://lms.example.edu."
)


class PlatformForm(forms.ModelForm[LtiRegistration]):
    """A platform's registration.

    A platform gives out its client id only once it has the portal's addresses. So a registration
    starts with a name alone, and is off until it is complete.
    """

    origins = forms.CharField(
        label="Where people open it",
        help_text="As in https://lms.example.edu, with spaces between several. "
        "Only these sites may show the portal's pages in a frame.",
    )
    auth_url = forms.URLField(
        label="Authentication request URL", max_length=200, assume_scheme="https"
    )
    keyset_url = forms.URLField(label="Public keyset URL", max_length=200, assume_scheme="https")
    deployments = forms.CharField(
        label="Deployment ids",
        help_text="With spaces between several. Leave it empty to accept every installation.",
        required=False,
    )

    class Meta:
        model = LtiRegistration
        fields = ["name", "issuer", "client_id", "auth_url", "keyset_url", "is_active"]
        labels = {"issuer": "Issuer, or platform id", "is_active": "Accept its launches"}

    def __init__(self, data: Any, platform: Platform) -> None:
        self.platform = platform
        registration = platform.registration
        active = registration.deployments.active().values_list("deployment_id", flat=True)
        initial: dict[str, Any] = {
            "origins": " ".join(platform.origins),
            "deployments": "" if platform.takes_any_deployment else " ".join(active),
        }
        if not registration.issuer:
            initial |= {"client_id": "", "is_active": True}
        super().__init__(data, instance=registration, initial=initial)
        self.order_fields([*self.Meta.fields[:-1], "deployments", "origins"])

    def clean_origins(self) -> list[str]:
        origins = [
            each.rstrip("/") for each in self.cleaned_data["origins"].replace(",", " ").split()
        ]
        for origin in origins:
            _IS_ORIGIN(origin)
        return origins

    def clean_deployments(self) -> list[str]:
        return [each[:255] for each in self.cleaned_data["deployments"].replace(",", " ").split()]

    def clean_keyset_url(self) -> str:
        """Require a safe address.

        Whoever could change the keys on their way could launch as anyone.
        """
        address: str = self.cleaned_data["keyset_url"]
        parts = urlsplit(address)
        if parts.scheme != "https" and parts.hostname not in ("localhost", "127.0.0.1"):
            raise forms.ValidationError("It has to start with https://.")
        return address

    @transaction.atomic
    def save_platform(self) -> None:
        registration = self.save()
        self.platform.origins = self.cleaned_data["origins"]
        self.platform.takes_any_deployment = not self.cleaned_data["deployments"]
        self.platform.save()
        registration.deployments.update(is_active=self.platform.takes_any_deployment)
        for each in self.cleaned_data["deployments"]:
            registration.deployments.update_or_create(
                deployment_id=each, defaults={"is_active": True}
            )
