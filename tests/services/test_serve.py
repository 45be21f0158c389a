import subprocess
import sys
from urllib.request import urlopen

import psutil

from tests.portal import ROOT, Portal, eventually


def test_the_demo_start_makes_three_different_sign_ins(portal):
    assert set(portal.announced) == {"admin", "instructor", "ta"}
    assert len(set(portal.announced.values())) == 3


def test_a_plain_start_makes_one_admin_once_and_ctrl_c_stops_everything(tmp_path):
    portal = Portal(tmp_path)
    with portal.serving():
        assert set(portal.announced) == {"admin"}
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
