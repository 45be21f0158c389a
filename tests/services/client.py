"""A running portal, through its API and its processes."""

import psutil
import requests

from tests.portal import eventually
from tests.programs import ROWS, jsonl

QUICK_HEARTBEAT = {"KCPORTAL_HEARTBEAT_SECONDS": "0.4"}


def many_rows(count):
    """Enough work that a job is still running when a test strikes."""
    return [{**ROWS[n % 8], "id": f"a{n}", "code": ROWS[n % 8]["code"] * 3} for n in range(count)]


def signed_in(portal, username="admin", password=None):
    session = requests.Session()
    token = session.get(f"{portal.url}/sign-in/").cookies["csrftoken"]
    form = {"username": username, "password": password or portal.passwords[username]}
    session.post(f"{portal.url}/sign-in/", form | {"csrfmiddlewaretoken": token})
    return session


class Api:
    def __init__(self, portal, token=None):
        self.portal = portal
        self.token = token or portal.python(
            "from kcportal.accounts.actions import create_token;"
            "print(create_token(User.objects.get(username='admin'), 'test'))"
        )

    def send(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        address = f"{self.portal.url}/api/v1/courses/{path}"
        return requests.request(method, address, headers=headers, timeout=60, **options)

    def __call__(self, method, path, **options):
        response = self.send(method, path, **options)
        assert response.ok, response.text
        return response.content and response.json()

    def job(self, course, job):
        return self("get", f"{course}/jobs/{job['id']}/")

    def running(self, course, job):
        eventually(lambda: (now := self.job(course, job))["stage"] and now["state"] == "running")

    def finished(self, course, job):
        return eventually(lambda: (now := self.job(course, job))["finished_at"] and now)

    def previewed(self, course, rows):
        upload = self("post", f"{course}/imports/", files={"files": ("a.jsonl", jsonl(rows))})
        self.finished(course, upload["job"])
        return f"{course}/imports/{upload['id']}/confirm/"

    def trained_course(self, title, rows=ROWS):
        course = self("post", "", json={"title": title})["slug"]
        self.finished(course, self("post", self.previewed(course, rows), json={}))
        assert (
            self.finished(course, self("get", f"{course}/jobs/")["results"][0])["state"] == "done"
        )
        return course

    def train(self, course, seed):
        return self("post", f"{course}/jobs/train/", json={"seed": seed})

    def first_activity(self, course):
        return f"{course}/activities/{self('get', f'{course}/activities/')['results'][0]['id']}/"

    def recommends(self, course):
        return bool(self("get", f"{self.first_activity(course)}recommendations/"))

    def workers(self, queue):
        children = psutil.Process(self.portal.process.pid).children()
        return [child for child in children if queue in child.cmdline()]

    def kill_workers(self, queue):
        for worker in self.workers(queue):
            worker.kill()
