"""A learning platform around Open edX's LTI code. It prints its port, and serves.

Under /moodle/ and /canvas/ it behaves as those do where a tool can tell them apart. Both take
links only from their own frame. Moodle answers each launch once. Canvas has a deployment for each
course, offers storage in a frame at the origin of its sign-in, and resizes the tool's frame.
"""

import json
import sys
import time
from collections import defaultdict
from socketserver import ThreadingMixIn
from types import SimpleNamespace
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, JsonResponse, QueryDict
from django.urls import path
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import mark_safe
from jwcrypto.jwk import JWK

settings.configure(ROOT_URLCONF=__name__, PLATFORM_NAME="Test", ALLOWED_HOSTS=["*"], SECRET_KEY="k")
django.setup()

from lti_consumer.data import Lti1p3LaunchData  # noqa: E402
from lti_consumer.lti_1p3 import key_handlers  # noqa: E402
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer  # noqa: E402
from lti_consumer.utils import get_data_from_cache  # noqa: E402

SITE, SIGN_IN_SITE = sys.argv[1:]
KEY, OTHER_KEY = (JWK.generate(kty="RSA", size=2048).export_to_pem(True, None) for _ in range(2))
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
tools, links, launches, unanswered = {}, defaultdict(list), [], set()

LISTENER = mark_safe("""<script>
addEventListener("message", ({data}) => {
  const frame = document.querySelector("[name=tool]");
  if (data.subject === "org.imsglobal.lti.close") frame.replaceWith("The tool is added");
  if (data.subject === "lti.frameResize" && location.pathname.includes("canvas"))
    frame.height = data.height;
});
</script>""")
STORAGE_FRAME = format_html(
    '<iframe name="storage" src="{}/storage/" hidden></iframe>', SIGN_IN_SITE
)
STORAGE = """<script>
const stored = {};
addEventListener("message", ({data, origin, source}) => {
  if (data.subject === "lti.put_data") stored[origin + data.key] = data.value;
  const value = stored[origin + data.key] ?? null;
  source?.postMessage({...data, subject: `${data.subject}.response`, value}, origin);
});
</script>"""


def consumer(kind, course="", key=KEY):
    tool = tools[kind]
    deployment = f"installation-{course}" if kind == "canvas" else "1"
    found = LtiAdvantageConsumer(
        f"https://{kind}.test",
        tool["initiate_login_uri"],
        tool[TOOL]["target_link_uri"],
        *("portal", deployment, key, "key"),
        redirect_uris=tool["redirect_uris"],
        tool_keyset_url=tool["jwks_uri"],
    )
    (message,) = tool[TOOL]["messages"]
    found.enable_deep_linking(message["target_link_uri"], f"{SITE}/{kind}/links/")
    return found


def framing(address, beside=""):
    frame = '{}<iframe name="tool" src="{}" width="900" height="500"></iframe>{}'
    return HttpResponse(format_html(frame, LISTENER, address, beside))


def posting(address, fields):
    inputs = format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())
    form = '<form method="post" action="{}">{}</form><script>document.forms[0].submit()</script>'
    return HttpResponse(format_html(form, address, inputs))


def storage_of(kind):
    return {"lti_storage_target": "storage"} if kind == "canvas" else {}


def add_tool(request, kind):
    query = {"openid_configuration": f"{SITE}/{kind}/configuration/", "registration_token": "t"}
    return framing(f"{request.GET['address']}?{urlencode(query)}")


def configuration(request, kind):
    if kind == "canvas" and request.headers.get("Authorization") != "Bearer t":
        return HttpResponse(status=401)
    sign_in = SIGN_IN_SITE if kind == "canvas" else SITE
    endpoints = {
        "issuer": f"https://{kind}.test",
        "authorization_endpoint": f"{sign_in}/{kind}/authenticate/",
        "registration_endpoint": f"{SITE}/{kind}/register/",
        "jwks_uri": f"{SITE}/{kind}/keys/",
    }
    return JsonResponse(endpoints)


def register(request, kind):
    tool = json.loads(request.body)
    is_complete = (
        request.headers.get("Authorization") == "Bearer t"
        and set(tool["grant_types"]) == {"client_credentials", "implicit"}
        and tool["response_types"] == ["id_token"]
        and tool["token_endpoint_auth_method"] == "private_key_jwt"
        and tool[TOOL]["domain"] in tool[TOOL]["target_link_uri"]
    )
    if not is_complete:
        return HttpResponse(status=400)
    tools[kind] = tool
    return JsonResponse(tool | {"client_id": "portal"})


def course(request, kind):
    """A page that frames the tool. The storage of Canvas's mobile app never answers."""
    has_storage = kind == "canvas" and "app" not in request.GET
    return framing(
        f"/{kind}/begin/?{request.GET.urlencode()}", STORAGE_FRAME if has_storage else ""
    )


def begin(request, kind):
    """Launch the tool for the person that the query describes, with the newest link."""
    given = request.GET.get
    data = Lti1p3LaunchData(
        *(given("user"), given("role"), "config", given("fault", "none")),
        message_type="LtiDeepLinkingRequest" if given("pick") else "LtiResourceLinkRequest",
        context_id=given("course"),
        custom_parameters=links[kind][-1]["custom"] if links[kind] and not given("pick") else {},
    )
    address, _, query = consumer(kind).prepare_preflight_url(data).partition("?")
    fields = QueryDict(query).dict()
    unanswered.add(fields["lti_message_hint"])
    return posting(address, fields | storage_of(kind))


def authenticate(request, kind):
    hint = request.GET["lti_message_hint"]
    if kind == "moodle" and hint not in unanswered:
        return HttpResponse("Invalid request", status=404)
    unanswered.discard(hint)
    data = get_data_from_cache(hint)
    fault = data.resource_link_id
    platform = consumer(kind, data.context_id, OTHER_KEY if fault == "signature" else KEY)
    platform.set_user_data(data.user_id, data.user_role, full_name=f"Name of {data.user_id}")
    platform.set_context_claim(data.context_id, context_title=data.context_id)
    platform.set_resource_link_claim("link")
    platform.set_custom_parameters(data.custom_parameters)
    if fault == "audience":
        platform.set_extra_claim({"aud": "another tool"})
    if fault == "expiry":
        sign = platform.key_handler.encode_and_sign
        platform.key_handler.encode_and_sign = lambda message, expiration: sign(message, -60)
    lead = 20 if fault == "clock" else 0
    key_handlers.time = SimpleNamespace(time=lambda: time.time() + lead)
    launches.append(platform.generate_launch_request(request.GET.dict()) | storage_of(kind))
    return HttpResponse("Held back") if fault == "held" else send_last_launch(request, kind)


def send_last_launch(request, kind):
    return posting(tools[kind][TOOL]["target_link_uri"], launches[-1])


def replay(request, kind):
    return framing(f"/{kind}/last/", STORAGE_FRAME)


def take_links(request, kind):
    if request.headers["Sec-Fetch-Dest"] != "iframe":
        return HttpResponse("<h1>The links are lost</h1>")
    links[kind].extend(consumer(kind).check_and_decode_deep_linking_token(request.POST["JWT"]))
    return HttpResponse(format_html("<h1>Linked {}</h1>", links[kind][-1]["title"]))


urlpatterns = [
    path("storage/", lambda request: HttpResponse(STORAGE)),
    path("<kind>/add/", add_tool),
    path("<kind>/configuration/", configuration),
    path("<kind>/register/", register),
    path("<kind>/course/", course),
    path("<kind>/begin/", begin),
    path("<kind>/authenticate/", authenticate),
    path("<kind>/replay/", replay),
    path("<kind>/last/", send_last_launch),
    path("<kind>/links/", take_links),
    path("<kind>/keys/", lambda request, kind: JsonResponse(consumer(kind).get_public_keyset())),
    path("favicon.ico", lambda request: HttpResponse(status=204)),
]


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


if __name__ == "__main__":
    WSGIRequestHandler.log_message = lambda *_: None
    server = make_server("127.0.0.1", 0, get_wsgi_application(), Server)
    print(server.server_port, flush=True)
    server.serve_forever()
