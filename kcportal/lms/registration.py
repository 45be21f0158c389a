"""Dynamic registration: the platform's admin pastes one address, and the two set each other up."""

import logging
from datetime import timedelta
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

import requests
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from lti_tool.models import Key, LtiRegistration
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError
from urllib3.exceptions import HTTPError

from kcportal.accounts.secrets import new_secret
from kcportal.common.errors import Refused
from kcportal.lms.forms import PlatformForm
from kcportal.lms.models import Platform

logger = logging.getLogger(__name__)

_LIFE = timedelta(days=14)
_SECONDS_TO_WAIT = 10
_MOST_BYTES = 1_000_000

_SafeUrl = Annotated[str, StringConstraints(pattern="^https://")]


class _Configuration(BaseModel):
    issuer: str
    authorization_endpoint: _SafeUrl
    registration_endpoint: _SafeUrl
    jwks_uri: _SafeUrl


class _Client(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    client_id: str


_Answer = TypeVar("_Answer", bound=BaseModel)


@transaction.atomic
def add_platform(name: str) -> Platform:
    if not Key.objects.active().exists():
        Key.objects.generate()
    # The pair of issuer and client id has to be unique from the start.
    registration = LtiRegistration.objects.create(
        name=name, client_id=new_secret(), is_active=False
    )
    return Platform.objects.create(registration=registration)


def delete_platform(platform: Platform) -> None:
    """Delete a platform with its connections, and the links of accounts to it."""
    platform.registration.delete()


def awaiting_registration() -> QuerySet[Platform]:
    """The platforms that an admin has lately started and that have no details yet.

    Until then a platform's client id is a random secret, which its registration address holds.
    """
    since = timezone.now() - _LIFE
    return Platform.objects.filter(
        registration__issuer="", registration__datetime_created__gt=since
    )


def register(request: HttpRequest, secret: str) -> Platform:
    """Register the portal with the platform that has opened this address, and the reverse."""
    platform = awaiting_registration().filter(registration__client_id=secret).first()
    if not platform:
        raise Refused("This address was used or has expired. The portal's admin can make another.")
    address = request.GET.get("openid_configuration", "")
    if not address.startswith("https://"):
        raise Refused("Paste this address into your platform's dynamic registration, over https.")
    token = request.GET.get("registration_token", "")
    configuration = _ask("GET", address, token, _Configuration)
    tool = _description(request, platform)
    client = _ask("POST", configuration.registration_endpoint, token, _Client, tool)
    # Canvas may serve its configuration from another host than the one that people open.
    sites = [address, request.headers.get("Referer") or address]
    details = {
        "name": platform.registration.name,
        "issuer": configuration.issuer,
        "client_id": client.client_id,
        "auth_url": configuration.authorization_endpoint,
        "keyset_url": configuration.jwks_uri,
        "origins": " ".join(sorted({f"https://{urlsplit(site).netloc}" for site in sites})),
        "is_active": True,
    }
    form = PlatformForm(details, platform)
    if not form.is_valid():
        raise Refused(f"The platform's details cannot be used: {form.errors.as_text()}")
    form.save_platform()
    return platform


def _description(request: HttpRequest, platform: Platform) -> dict[str, Any]:
    """The portal as a tool. It asks for no service, name or e-mail address."""
    launch_url = request.build_absolute_uri(reverse("lms:launch"))
    login_path = reverse("lms:login", args=[platform.registration.uuid])
    deep_linking = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": launch_url,
        "label": "KC Portal",
        "placements": ["ContentArea"],
    }
    return {
        "application_type": "web",
        "client_name": "KC Portal",
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": "",
        "initiate_login_uri": request.build_absolute_uri(login_path),
        "redirect_uris": [launch_url],
        "jwks_uri": request.build_absolute_uri(reverse("lms:keys")),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": request.get_host(),
            "target_link_uri": launch_url,
            "description": "Challenges, with the worked examples that help with them",
            "claims": ["iss", "sub"],
            "messages": [deep_linking],
        },
    }


def _ask(method: str, address: str, token: str, shape: type[_Answer], body: Any = None) -> _Answer:
    headers = {"Accept": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        with requests.request(
            method,
            address,
            json=body,
            headers=headers,
            timeout=_SECONDS_TO_WAIT,
            allow_redirects=False,
            stream=True,
        ) as response:
            answer = response.raw.read(_MOST_BYTES, decode_content=True)
    except (requests.RequestException, HTTPError, ValueError) as error:
        raise Refused(
            "The portal cannot reach the platform, or does not trust its certificate."
        ) from error
    if response.status_code >= 300:
        # The portal's log has the rest, since the answer may be that of a server on its network.
        logger.warning("A registration was refused: %r", answer[:1000])
        raise Refused(
            f"The platform answered {response.status_code}. Paste the same address to try again."
        )
    try:
        return shape.model_validate_json(answer)
    except ValidationError as error:
        raise Refused("The platform's answer is not that of LTI 1.3 over https.") from error
