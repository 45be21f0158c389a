"""A stand-in for an OpenAI-compatible endpoint, on loopback."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kcportal.llm import consent
from kcportal.llm.asking import Asker

KEYWORDS = ["for", "if", "while", "def"]
DRAFT = "```python\nsecret_sum = 0\nfor cost in costs:\n    secret_sum += cost\n```"


def sensible_answer(request):
    """It takes each of a few keywords for a KC."""
    prompt, schema = request["messages"][-1]["content"], request["response_format"]["json_schema"]
    code = prompt.partition("Knowledge components:")[0].partition("Code:")[2] or prompt
    used = [word for word in KEYWORDS if re.search(rf"\b{word}\b", code)]
    listed = {name: int(number) for number, name in re.findall(r"(?m)^(\d+)\. (.*)$", prompt)}
    return {
        "Names": {"kcs": used},
        "Inventory": {"kcs": used},
        "Name": {"kc": next(iter(listed), "")},
        "Numbers": {"numbers": [999, *(listed[word] for word in used if word in listed)]},
        "Solution": {"code": DRAFT},
        "Choice": {"reason": "It <b>shows</b> the step.", "example": 2},
        "Description": {"name": "<b>Shifting</b>\n a letter", "description": "=1+1"},
    }[schema["name"]]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        fault = self.server.faults.pop() if self.server.faults else {}
        threading.Event().wait(fault.get("delay", 0))
        if "input" in request:
            vectors = [[len(text), at % 7] for at, text in enumerate(request["input"])]
            body = {"data": [{"index": at, "embedding": v} for at, v in enumerate(vectors)]}
        else:
            message = fault.get("message") or {"content": json.dumps(sensible_answer(request))}
            body = {"choices": [{"message": message, "finish_reason": fault.get("end", "stop")}]}
        with suppress(ConnectionError):
            self.send_response(fault.get("status", 200))
            self.send_header("Content-Type", fault.get("type", "application/json"))
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            self.wfile.write(fault.get("body", json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(settings):
    """Each of its `faults` spoils one answer."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults = [], []
        settings.LLM_URL = f"http://127.0.0.1:{server.server_port}/v1"
        settings.LLM_MODEL, settings.LLM_KEY = "stand-in", "secret-key"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def asker(endpoint, instructor, course):
    consent.switch_on(course, instructor.user, consent.endpoint())
    return Asker(course)
