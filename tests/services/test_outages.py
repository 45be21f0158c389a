"""The services under the portal fail or fill up."""

import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
import requests

from tests.portal import Portal, eventually
from tests.programs import TOTAL
from tests.services.client import QUICK_HEARTBEAT, Api, many_rows, signed_in
from tests.stack import controlled_postgres_server, free_port, redis_server


def test_jobs_wait_out_a_redis_that_is_silent_then_gone_then_empty(tmp_path):
    port = free_port()
    portal = Portal(tmp_path, REDIS_URL=f"redis://127.0.0.1:{port}/0", **QUICK_HEARTBEAT)
    with portal.serving():
        api = Api(portal)
        with redis_server(port) as redis:
            course = api.trained_course("Outage")
            redis.send_signal(signal.SIGSTOP)
            jobs = [api.train(course, 1)]
        jobs.append(api.train(course, 2))
        assert api.recommends(course)
        with redis_server(port):
            assert [api.finished(course, job)["state"] for job in jobs] == ["done", "done"]


def test_postgresql_is_restarted_during_a_job(tmp_path):
    with controlled_postgres_server() as (database, down):
        portal = Portal(tmp_path, DATABASE_URL=database, **QUICK_HEARTBEAT)
        with portal.serving(), signed_in(portal) as visitor:
            api = Api(portal)
            course = api.trained_course("Restart", many_rows(400))
            api.running(course, job := api.train(course, 1))
            with down():
                for path in ("/", "/health/", "/api/v1/courses/"):
                    assert visitor.get(portal.url + path).status_code == 503
                assert api.send("get", "").status_code == 503
            assert api.finished(course, job)["state"] == "done"
            assert api.recommends(api.trained_course("Afterwards"))


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("sqlite"), **QUICK_HEARTBEAT).serving() as portal:
        yield Api(portal)


@pytest.fixture(scope="module")
def course(api):
    return api.trained_course("Busy", many_rows(400))


def test_eight_people_write_to_sqlite_while_it_trains(api, course):
    def write(person):
        for number in range(4):
            made = api("post", f"{course}/activities/", json={"title": "New", "code": TOTAL})
            api(
                "post",
                f"{course}/bundles/",
                json={"name": f"{person}{number}", "activities": [made["id"]]},
            )

    api.running(course, job := api.train(course, 1))
    with ThreadPoolExecutor(8) as people:
        list(people.map(write, range(8)))
    assert api.finished(course, job)["state"] == "done"
    assert api("get", f"{course}/bundles/")["count"] == 32


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's limit on file size")
def test_a_full_disk_refuses_writes_and_loses_nothing(api, course):
    def limit_files_to(size):
        server = psutil.Process(api.portal.process.pid)
        for process in (server, *server.children(recursive=True)):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    before = api("get", f"{course}/activities/")["count"]
    api.running(course, job := api.train(course, 2))
    limit_files_to(0)
    refused = api.send("post", f"{course}/activities/", json={"title": "New", "code": TOTAL})
    assert (refused.status_code, api.recommends(course)) == (503, True)
    limit_files_to(psutil.RLIM_INFINITY)

    assert api.finished(course, job)["state"] == "done"
    assert api("get", f"{course}/activities/")["count"] == before


def test_health_reports_the_workers(api):
    eventually(lambda: requests.get(f"{api.portal.url}/health/").json()["workers"])


@pytest.mark.usefixtures("course")
def test_delivered_messages_are_pruned_from_the_embedded_broker(api):
    with closing(sqlite3.connect(api.portal.folder / "data" / "broker.sqlite3")) as broker:
        eventually(lambda: broker.execute("SELECT count(*) FROM kombu_message").fetchone() == (0,))


def test_a_form_that_is_sent_twice_at_once_is_carried_out_once(api):
    def create(_):
        return requests.post(address, form, cookies=visitor.cookies).url

    address, visitor = f"{api.portal.url}/new-course/", signed_in(api.portal)
    form = {"name": "Twice", "once": "a key", "csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
    with ThreadPoolExecutor(2) as clicks:
        assert set(clicks.map(create, range(2))) == {f"{api.portal.url}/courses/twice/"}


def test_what_is_deleted_leaves_the_files_which_only_their_owner_can_read(api, course):
    def files():
        return [
            path for path in (api.portal.folder / "data").iterdir() if "journal" not in path.name
        ]

    def holds(text):
        return any(text.encode() in path.read_bytes() for path in files())

    rows = "".join(f"realname-{n},p,1,handed_in = {n}\n" for n in range(300))
    log = {"files": ("log.csv", f"student,problem,score,code\n{rows}")}
    upload = api("post", f"{course}/submission-imports/", files=log)
    api.finished(course, upload["job"])
    assert holds("realname")

    api.finished(course, api("post", f"{course}/submission-imports/{upload['id']}/confirm/"))
    eventually(lambda: not holds("realname"))
    assert holds("handed_in")
    api("delete", f"{course}/data-sets/{api('get', f'{course}/data-sets/')['results'][0]['id']}/")
    eventually(lambda: not holds("handed_in"))
    assert {path.stat().st_mode & 0o777 for path in files()} == {0o600}
