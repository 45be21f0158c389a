"""A learning platform on loopback, around Open edX's LTI code. It prints its port, and serves."""

import json
import time
from socketserver import ThreadingMixIn
from types import SimpleNamespace
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.utils.html import format_html, format_html_join
from jwcrypto.jwk import JWK

settings.configure(ROOT_URLCONF=__name__, PLATFORM_NAME="Test", ALLOWED_HOSTS=["*"], SECRET_KEY="k")
django.setup()

from lti_consumer.data import Lti1p3LaunchData  # noqa: E402
from lti_consumer.lti_1p3 import key_handlers  # noqa: E402
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer  # noqa: E402
from lti_consumer.utils import get_data_from_cache  # noqa: E402

KEY, OTHER_KEY = (JWK.generate(kty="RSA", size=2048).export_to_pem(True, None) for _ in range(2))
tool, launches, links = {}, [], []


def consumer(key=KEY):
    found = LtiAdvantageConsumer(
        *("https://platform.test", tool["login"], tool["launch"], "portal", "1", key, "key"),
        redirect_uris=[tool["launch"]],
        tool_keyset_url=tool["keys"],
    )
    found.enable_deep_linking(tool["launch"], f"{tool['platform']}/links/")
    return found


def configure(request):
    tool.update(json.loads(request.body))
    return HttpResponse()


def course(request):
    """A page that frames the tool, for the person and the link that its query describes."""
    given = request.GET.get
    data = Lti1p3LaunchData(
        *(given("user"), given("role"), "config", given("fault", "none")),
        message_type="LtiDeepLinkingRequest" if given("pick") else "LtiResourceLinkRequest",
        context_id=given("course", "course-1"),
        custom_parameters=links[-1]["custom"] if links else {},
    )
    address = consumer().prepare_preflight_url(data)
    return HttpResponse(format_html('<iframe src="{}" width="900" height="600"></iframe>', address))


def authenticate(request):
    data = get_data_from_cache(request.GET["lti_message_hint"])
    fault = data.resource_link_id
    platform = consumer(OTHER_KEY if fault == "signature" else KEY)
    platform.set_user_data(data.user_id, data.user_role, full_name=f"Name of {data.user_id}")
    platform.set_context_claim(data.context_id, context_title="Programming 1")
    platform.set_resource_link_claim("link")
    platform.set_custom_parameters(data.custom_parameters)
    if fault == "audience":
        platform.set_extra_claim({"aud": "another tool"})
    if fault == "expiry":
        sign = platform.key_handler.encode_and_sign
        platform.key_handler.encode_and_sign = lambda message, expiration: sign(message, -60)
    lead = 20 if fault == "clock" else 0
    key_handlers.time = SimpleNamespace(time=lambda: time.time() + lead)
    launches.append(platform.generate_launch_request(request.GET.dict()))
    return send_last_launch(request)


def send_last_launch(request):
    fields = format_html_join(
        "", '<input type="hidden" name="{}" value="{}">', launches[-1].items()
    )
    form = '<form method="post" action="{}">{}</form><script>document.forms[0].submit()</script>'
    return HttpResponse(format_html(form, tool["launch"], fields))


def take_links(request):
    links.extend(consumer().check_and_decode_deep_linking_token(request.POST["JWT"]))
    return HttpResponse(format_html("<h1>Linked {}</h1>", links[-1]["title"]))


urlpatterns = [
    path("configure/", configure),
    path("course/", course),
    path("authenticate/", authenticate),
    path("replay/", send_last_launch),
    path("links/", take_links),
    path("keys/", lambda request: JsonResponse(consumer().get_public_keyset())),
    path("favicon.ico", lambda request: HttpResponse(status=204)),
]


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


if __name__ == "__main__":
    WSGIRequestHandler.log_message = lambda *_: None
    server = make_server("127.0.0.1", 0, get_wsgi_application(), Server)
    print(server.server_port, flush=True)
    server.serve_forever()
