"""The two steps of a launch. PyLTI1p3 checks them, except that it never uses a nonce up."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

import requests
from cachetools import TTLCache
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from lti_tool.models import LtiLaunch, LtiRegistration
from lti_tool.utils import DjangoToolConfig
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.contrib.django.oidc_login import DjangoOIDCLogin
from pylti1p3.exception import LtiException, OIDCException
from pylti1p3.launch_data_storage.base import LaunchDataStorage

from kcportal.common.errors import Refused
from kcportal.lms.models import Nonce

logger = logging.getLogger(__name__)

NOT_VALID = "This launch is not valid, or was used already. Open the link again."
LAUNCH_LIFE = timedelta(minutes=5)
_SECONDS_TO_WAIT_FOR_KEYS = 5
_key_sets: TTLCache[tuple[str, str], Any] = TTLCache(100, ttl=300)
_key_sets_lock = threading.Lock()


class _Nonces(LaunchDataStorage[Any]):
    """Stores a launch's nonce and nothing else, and so nothing of a student."""

    def get_session_cookie_name(self) -> None:
        return None

    def can_set_keys_expiration(self) -> bool:
        return False

    def get_value(self, key: str) -> None:
        return None

    def set_value(self, key: str, value: object, exp: int | None = None) -> None:
        if key.startswith("lti1p3-nonce-"):
            Nonce.objects.filter(made_at__lt=timezone.now() - LAUNCH_LIFE).delete()
            Nonce.objects.create(value=key)

    def check_value(self, key: str) -> bool:
        """Use a nonce up.

        One statement checks and uses it, so of two copies of a launch only one passes.
        """
        live = Nonce.objects.filter(value=key, made_at__gt=timezone.now() - LAUNCH_LIFE)
        return bool(live.delete()[0])


class _ByAddress(DjangoToolConfig):
    """Finds a registration by the address that was called.

    A platform need not send its client id with the first step, so the address names it.
    """

    def check_iss_has_one_client(self, iss: str) -> bool:
        return True


class _Launch(DjangoMessageLaunch):
    def validate_state(self) -> Self:
        """Leave the state to the view, since the library looks for it in a cookie alone."""
        return self

    def fetch_public_key(self, key_set_url: str) -> Any:
        """Fetch the platform's keys, with a timeout and once for a whole class.

        A new key is fetched at once.
        """
        wanted = key_set_url, str(self._jwt["header"].get("kid"))
        with _key_sets_lock:
            key_set = _key_sets.get(wanted)
        if not key_set:
            response = requests.get(key_set_url, timeout=_SECONDS_TO_WAIT_FOR_KEYS)
            response.raise_for_status()
            key_set = response.json()
            with _key_sets_lock:
                _key_sets[wanted] = key_set
        return key_set


def authorisation_url(request: HttpRequest, registration: UUID) -> str:
    """Begin a launch, and return the platform's address at which it goes on.

    Where the launch is to come back is never taken from the request.
    """
    login = DjangoOIDCLogin(request, _ByAddress(registration), launch_data_storage=_Nonces())
    launch_url = request.build_absolute_uri(reverse("lms:launch"))
    try:
        return str(login.get_redirect_object(launch_url).get_redirect_url())
    except OIDCException as error:
        raise Refused(
            "This platform is not registered with the portal, or is switched off."
        ) from error


def claimed_platform(request: HttpRequest) -> LtiRegistration:
    """The platform that a launch says it comes from. Its nonce is not used up."""
    config = DjangoToolConfig()
    with _refusing_faults():
        message = _Launch(request, config).set_auto_validation(False)
        message.validate_jwt_format().validate_registration()
    return config.registration


def checked_launch(request: HttpRequest) -> LtiLaunch:
    """Check a launch's token and use it up. The caller checks that this browser began it."""
    message = _Launch(request, DjangoToolConfig(), launch_data_storage=_Nonces())
    # The nonce shows that a token is new, also where the platform's clock is ahead.
    # The library checks the audience by itself.
    message.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "verify_nbf": False})
    with _refusing_faults():
        launch = LtiLaunch(message.validate())
    deployment = launch.deployment
    if not deployment.is_active:
        if not deployment.registration.platform.takes_any_deployment:
            raise Refused(f"An admin has yet to add the deployment {deployment.deployment_id}.")
        deployment.is_active = True
        deployment.save()
    return launch


@contextmanager
def _refusing_faults() -> Iterator[None]:
    try:
        yield
    except requests.RequestException as error:
        raise Refused("The portal cannot fetch the platform's keys. Try again later.") from error
    # The library reads some claims before it has checked their types.
    except (LtiException, AttributeError, LookupError, TypeError, ValueError) as error:
        logger.warning("A launch was refused: %r", error)
        raise Refused(NOT_VALID) from error
