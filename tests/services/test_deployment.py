import os
import signal
import subprocess
import zipfile
from pathlib import Path

import psutil
import pytest
import requests

from kcportal.common.errors import Refused
from kcportal.server.proxies import behind_proxies
from tests.portal import ROOT, Portal, eventually
from tests.programs import jsonl
from tests.stack import new_database, postgres_server

DEMO = "demo-programming-in-python"
PUBLIC = {"KCPORTAL_PUBLIC_URL": "https://kc.example.edu"}


def tables_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).count(b"\n") for name in archive.namelist()}


def test_a_backup_carries_the_portal_to_postgresql_and_back(portal, tmp_path):
    portal.manage("backup", tmp_path / "first.zip")
    expected = portal.manage("recommend", DEMO)
    with postgres_server() as server, new_database(server) as database:
        moved = Portal(tmp_path / "moved", DATABASE_URL=database)
        moved.manage("restore", tmp_path / "first.zip")
        moved.manage("backup", tmp_path / "second.zip")
        assert moved.manage("recommend", DEMO) == expected
        assert moved.python("print(Course.objects.create(slug='next').pk > 1)") == "True"
    assert tables_in(tmp_path / "second.zip") == tables_in(tmp_path / "first.zip")

    back = Portal(tmp_path / "back")
    back.manage("restore", tmp_path / "second.zip")
    check = (
        "print(User.objects.get(username='ta').date_joined, Course.objects.get(pk=1).created_at)"
    )
    assert back.python(check) == portal.python(check)
    with pytest.raises(AssertionError, match="This portal has data"):
        back.manage("restore", tmp_path / "second.zip")


def test_a_command_rebuilds_a_damaged_model_and_refuses_a_later_database(tmp_path):
    own = Portal(tmp_path)
    (tmp_path / "course.jsonl").write_text(jsonl())
    for command in (
        ["migrate"],
        ["import_course", DEMO, tmp_path / "course.jsonl"],
        ["train", DEMO],
    ):
        own.manage(*command)
    before = own.manage("recommend", DEMO, "--format", "csv")
    own.python("ModelFile.objects.update(tensors=b'cut')")
    assert before in own.manage("recommend", DEMO, "--format", "csv")
    assert "version 3" in own.manage("train", DEMO)

    own.python(
        "from django.db import connection, migrations; import django.db.migrations.recorder;"
        "migrations.recorder.MigrationRecorder(connection).record_applied('courses', 'later')"
    )
    with pytest.raises(AssertionError, match="from a later release"):
        own.manage("recommend", DEMO)


def test_the_production_set_up_is_clean_and_works_behind_a_proxy(tmp_path):
    portal = Portal(tmp_path, **PUBLIC, KCPORTAL_TRUSTED_PROXY="localhost")
    portal.manage("check", "--deploy", "--fail-level", "WARNING")
    with portal.serving("--no-workers"):

        def get(path, **headers):
            headers |= {"Host": "kc.example.edu"}
            return requests.get(portal.url + path, headers=headers, allow_redirects=False)

        assert get("/sign-in/").headers["Location"] == "https://kc.example.edu/sign-in/"
        secure = get("/sign-in/", **{"X-Forwarded-Proto": "https"}).headers
        assert "Secure" in secure["Set-Cookie"]
        assert secure["Strict-Transport-Security"] == "max-age=31536000"
        assert get("/health/").json() == {"database": True, "workers": False}


@pytest.mark.parametrize(
    ("proxies", "scheme"),
    [
        (["127.0.0.2"], "https"),
        (["127.0.0.9", " 127.0.0.0/29"], "https"),
        (["*"], "https"),
        (["127.0.0.8/29"], "http"),
        ([], "http"),
    ],
)
def test_only_the_named_proxies_are_believed(proxies, scheme):
    application = behind_proxies(lambda environ, _: environ, proxies)
    request = {"REMOTE_ADDR": "127.0.0.2", "HTTP_X_FORWARDED_PROTO": "https", "SERVER_PORT": "80"}
    assert application(request | {"wsgi.url_scheme": "http"}, None)["wsgi.url_scheme"] == scheme


def test_a_proxy_that_is_no_network_is_refused_at_the_start():
    with pytest.raises(Refused, match="KCPORTAL_TRUSTED_PROXY"):
        behind_proxies(None, ["127.0.0.1/99"])


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_backup_leaves_nothing(tmp_path, stop):
    own, target = Portal(tmp_path), tmp_path / "backups"
    target.mkdir()
    own.manage("migrate")
    own.python(
        "import os; course = Course.objects.create(slug='large');"
        "Job.objects.bulk_create(Job(course=course, log=os.urandom(10**6).hex()) for _ in [0] * 30)"
    )
    command = [*own.program, "backup", target / "portal.zip"]
    with psutil.Popen(command, cwd=ROOT, env=own.environment, stderr=subprocess.DEVNULL) as backup:
        descriptors = Path(f"/proc/{backup.pid}/fd")
        eventually(lambda: any(str(target) in os.path.realpath(fd) for fd in descriptors.iterdir()))
        backup.send_signal(stop)
    assert list(target.iterdir()) == []
