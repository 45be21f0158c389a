import re
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import requests

from tests.portal import ROOT, Portal, eventually
from tests.programs import jsonl
from tests.services.client import QUICK_HEARTBEAT, Api, many_rows, signed_in


def test_the_demo_start_makes_three_different_sign_ins(portal):
    assert set(portal.announced) == {"admin", "instructor", "ta"}
    assert len(set(portal.announced.values())) == 3


def test_a_plain_start_makes_one_admin_once_and_ctrl_c_stops_everything(tmp_path):
    portal = Portal(tmp_path)
    with portal.serving():
        assert set(portal.announced) == {"admin"}
        Api(portal).trained_course("Work")
        children = psutil.Process(portal.process.pid).children(recursive=True)
    assert children
    assert portal.process.returncode == 0
    eventually(lambda: not any(child.is_running() for child in children))

    with portal.serving(), urlopen(f"{portal.url}/static/common/portal.css") as response:
        assert response.status == 200
        assert portal.announced == {}


def test_the_web_process_never_imports_torch(portal):
    script = """
import sys
from kcportal.wsgi import application
from django.test import Client
from kcportal.accounts.models import User
client = Client(HTTP_HOST="localhost")
client.force_login(User.objects.get(username="admin"))
for page in ("activities/1/", "activities/1/compare/2/", "bundles/"):
    assert client.get(f"/courses/demo-programming-in-python/{page}").status_code == 200
assert "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=portal.environment)
    assert done.returncode == 0


def test_the_workers_end_when_serve_is_killed(tmp_path):
    portal = Portal(tmp_path)
    with portal.serving():
        server = psutil.Process(portal.process.pid)
        Api(portal).trained_course("Work")
        children = server.children(recursive=True)
        assert children
        server.kill()
    eventually(lambda: not any(map(is_alive, children)))


def test_workers_run_only_while_there_is_work(tmp_path):
    with Portal(tmp_path, KCPORTAL_HEARTBEAT_SECONDS="0.1").serving() as portal:
        server, api = psutil.Process(portal.process.pid), Api(portal)
        assert not server.children()
        course = api("post", "", json={"title": "Idle"})["slug"]
        for _ in range(2):
            api.previewed(course, many_rows(2))
            eventually(lambda: not server.children())


def test_a_worker_that_takes_no_jobs_is_replaced(tmp_path):
    with Portal(tmp_path).serving() as portal:
        api = Api(portal)
        course = api.trained_course("Stuck")
        (stuck,) = api.workers("slow")
        stuck.suspend()
        assert api.finished(course, api.train(course, 1))["state"] == "done"
        assert not is_alive(stuck)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_job_that_hits_the_time_limit_says_so_and_is_not_run_again(tmp_path):
    portal = Portal(tmp_path, KCPORTAL_JOB_LIMIT_SECONDS="2", **QUICK_HEARTBEAT)
    (tmp_path / "course.jsonl").write_text(jsonl(many_rows(3000)))
    with portal.serving():
        portal.manage("import_course", "long", tmp_path / "course.jsonl")
        api = Api(portal)
        job = api.finished("long", api("post", "long/jobs/train/", json={"method": "paper"}))
    assert job["outcome"] == "It was stopped at the time limit for a job, 0:00:02."
    assert "worker stopped" not in job["log"]


def test_the_demo_shows_what_the_portal_can_do(portal):
    def page(path):
        return session.get(f"{portal.url}/courses/demo-programming-in-python/{path}").text

    session = signed_in(portal, "instructor")
    assert "Running total in a loop" in page("kcs/?q=running")
    assert "The warmest day" in page("activities/?language=java")
    assert "The deepest dive" in page("activities/?is_unsolved=on")
    gap = re.search(r"activities/\d+/elsewhere/\?kc=FILE\w*", page("attention/"))
    assert "Printing a poem" in page(gap[0])
    assert "Withdraw" in page("publish/")


def test_idle_connections_lock_nobody_out(tmp_path):
    with Portal(tmp_path).serving("--no-workers") as portal, ExitStack() as stack:
        address = urlsplit(portal.url)
        for _ in range(400):
            stack.enter_context(socket.create_connection((address.hostname, address.port)))
        assert requests.get(f"{portal.url}/s/gone/", timeout=15).status_code == 404
        assert requests.get(f"{portal.url}/sign-in/", timeout=15).status_code == 200
