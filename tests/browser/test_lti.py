"""`localhost` is another site than the portal's 127.0.0.1, so a frame there gets no cookies."""

import subprocess
import sys
import zipfile

import pytest
import requests
from playwright.sync_api import expect

from tests.portal import ROOT

pytestmark = pytest.mark.slow

DEMO = "/courses/demo-programming-in-python"
REFUSED = "This launch is not valid"


@pytest.fixture(scope="module")
def platform_port():
    command = [sys.executable, "-m", "tests.browser.lti_platform"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        yield int(process.stdout.readline())
        process.kill()


def register(admin, port):
    platform = f"http://127.0.0.1:{port}"
    admin.goto("/admin/platforms/")
    admin.get_by_label("Name").fill("Open edX")
    admin.get_by_role("button", name="Start").click()
    labels = {"launch": "Launch, redirect", "login": "Login URL", "keys": "Keyset URL"}
    cards = admin.locator("section")
    tool = {name: cards.get_by_label(label).input_value() for name, label in labels.items()}
    requests.post(f"{platform}/configure/", json=tool | {"platform": platform}).raise_for_status()
    for label, value in {
        "Issuer": "https://platform.test",
        "Client ID": "portal",
        "Authentication request URL": f"{platform}/authenticate/",
        "Public keyset URL": f"{platform}/keys/",
        "Deployment ids": "1",
        "Where people open it": f"{platform} http://localhost:{port}",
    }.items():
        admin.get_by_label(label).fill(value)
    admin.get_by_role("button", name="Save").click()
    expect(admin.get_by_text("Saved.")).to_be_visible()


def in_a_new_window(page, control):
    with page.context.expect_page() as opened:
        control.click()
    return opened.value


def test_from_registering_a_platform_to_a_students_launch(visit, portal, platform_port, tmp_path):
    def launch(page, user, role, host="127.0.0.1", query=""):
        page.goto(f"http://{host}:{platform_port}/course/?user={user}&role={role}&{query}")
        return page.frame_locator("iframe")

    register(visit("admin"), platform_port)
    own = visit("instructor")
    own.goto(f"{DEMO}/publish/")
    row = own.locator("li:has([name=of_bundle])").last
    name = row.locator(".grow").inner_text()
    row.get_by_role("button", name="Publish", exact=True).click()
    expect(own.get_by_text(f"Published “{name}”")).to_be_visible()

    # The first launch asks for the portal's own sign-in, and connects the course.
    teacher = visit(expecting_refusals=True)
    frame = launch(teacher, "teacher", "staff", query="pick=1")
    window = in_a_new_window(teacher, frame.get_by_role("button", name="Open the portal"))
    window.get_by_label("Username").fill("instructor")
    window.get_by_label("Password").fill(portal.passwords["instructor"])
    window.keyboard.press("Enter")
    window.get_by_label("Your course").select_option(label="Demo: Programming in Python")
    window.get_by_role("button", name="Connect").click()
    expect(window.get_by_label(name)).to_be_visible()

    # From then on, she picks within the frame, and a launch signs her in.
    teacher.context.clear_cookies()
    frame = launch(teacher, "teacher", "staff", query="pick=1")
    frame.get_by_label(name).check()
    frame.get_by_role("button", name="Add to the course").click()
    expect(frame.get_by_role("heading")).to_have_text(f"Linked {name}")
    frame = launch(teacher, "teacher", "staff")
    window = in_a_new_window(teacher, frame.get_by_role("button", name="Open the portal"))
    expect(window.get_by_text("Programming 1 on Open edX")).to_be_visible()

    student = visit(expecting_refusals=True)
    expect(launch(student, "learner-77", "student").locator("h1")).to_have_text(name)
    student.goto(f"http://127.0.0.1:{platform_port}/replay/")
    expect(student.get_by_text(REFUSED)).to_be_visible()
    ahead = launch(student, "learner-77", "student", query="fault=clock")
    expect(ahead.locator("h1")).to_have_text(name)
    for fault in ("expiry", "signature", "audience"):
        frame = launch(student, "learner-77", "student", query=f"fault={fault}")
        expect(frame.get_by_text(REFUSED)).to_be_visible()

    frame = launch(student, "learner-77", "student", host="localhost")
    window = in_a_new_window(student, frame.get_by_role("link", name="Open in a new window"))
    expect(window.locator("h1")).to_have_text(name)

    # Neither another course of the platform nor a claimed role opens anything.
    frame = launch(student, "learner-77", "student", query="course=course-2")
    expect(frame.get_by_text("has not published it")).to_be_visible()
    frame = launch(student, "stranger", "staff", query="pick=1")
    window = in_a_new_window(student, frame.get_by_role("button", name="Open the portal"))
    expect(window.get_by_role("heading")).to_have_text("Sign in")

    portal.manage("backup", tmp_path / "backup.zip")
    backup = zipfile.ZipFile(tmp_path / "backup.zip")
    for table in ("lti_tool.key", "lti_tool.ltiuser", "lms.connection", "publishing.publication"):
        assert backup.read(f"{table}.jsonl")
    assert not any(b"learner-77" in backup.read(each) for each in backup.namelist())
