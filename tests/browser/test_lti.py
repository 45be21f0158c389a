"""The portal at https://localhost and a platform at https://127.0.0.1, which are two sites."""

import os
import subprocess
import sys
import zipfile
from itertools import count
from threading import Thread
from urllib.parse import urlencode

import pytest
from oidc_provider_mock import app as identity_provider
from playwright.sync_api import expect
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.serving import make_server

from tests.portal import ROOT, Portal, eventually
from tests.stack import free_port, same_stack_as_the_suite
from tests.tls import OLD_SAFARI, Authority

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

DEMO = "Demo: Programming in Python"
PUBLISH = "/courses/demo-programming-in-python/publish/"
REFUSED = "This launch is not valid"
PLAIN, OLD = {}, {"user_agent": OLD_SAFARI}
numbers = count(1)


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def issuer(authority):
    server = make_server("127.0.0.1", 0, ProxyFix(identity_provider()), threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    with authority.proxy("127.0.0.1", server.server_port) as proxy:
        yield proxy.url
    server.shutdown()


@pytest.fixture(scope="module")
def portal(authority, issuer, tmp_path_factory):
    with authority.proxy("localhost") as proxy, same_stack_as_the_suite() as stack:
        own = Portal(
            tmp_path_factory.mktemp("portal"),
            KCPORTAL_PUBLIC_URL=proxy.url,
            KCPORTAL_OIDC_ISSUER=issuer,
            KCPORTAL_OIDC_CLIENT_ID="portal",
            KCPORTAL_OIDC_CLIENT_SECRET="secret",
            KCPORTAL_OIDC_NAME="Campus",
            **stack,
            **authority.trusted,
        )
        port = free_port()
        with own.serving("--demo", "--port", str(port)):
            proxy.behind, own.url = port, proxy.url
            yield own


@pytest.fixture(scope="module")
def site(authority):
    with authority.proxy("127.0.0.1") as site, authority.proxy("127.0.0.1") as sign_in:
        command = [sys.executable, "-m", "tests.browser.lti_platform", site.url, sign_in.url]
        environment = os.environ | authority.trusted
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as run:
            site.behind = sign_in.behind = int(run.stdout.readline())
            yield site.url
            run.kill()


@pytest.fixture(scope="module")
def published(browser, portal, site):
    """Register both platforms, each with one address, and publish a bundle. Gives its name."""
    admin = browser.new_page(base_url=portal.url, ignore_https_errors=True)
    admin.goto("/")
    sign_in(admin, portal, "admin")
    for kind in ("moodle", "canvas"):
        admin.goto("/admin/platforms/")
        admin.get_by_label("Name").fill(kind.title())
        admin.get_by_role("button", name="Start").click()
        address = admin.get_by_label("Registration URL").input_value()
        admin.goto(f"{site}/{kind}/add/?{urlencode({'address': address})}")
        tool_in(admin).get_by_role("button", name="Finish").click()
        expect(admin.get_by_text("The tool is added")).to_be_visible()
        admin.reload()
        expect(tool_in(admin).get_by_text("This address was used")).to_be_visible()
    admin.goto(PUBLISH)
    row = admin.locator("li:has([name=of_bundle])").last
    name = row.locator(".grow").inner_text()
    row.get_by_role("button", name="Publish", exact=True).click()
    expect(admin.get_by_text(f"Published “{name}”")).to_be_visible()
    admin.close()
    return name


def tool_in(page):
    return page.frame_locator("[name=tool]")


def sign_in(page, portal, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(portal.passwords[username])
    page.keyboard.press("Enter")
    expect(page.get_by_label("Password")).to_have_count(0)


def new_window(frame, button):
    button = frame.get_by_role("button", name=button)
    expect(button).to_be_visible()
    with frame.owner.page.context.expect_page() as opened:
        button.dispatch_event("click")  # Chromium may drop the mouse on a newly loaded frame
    return opened.value


class Course:
    """A new course on a platform, with a teacher who has never launched the portal."""

    def __init__(self, site, kind):
        number = next(numbers)
        self.address = f"{site}/{kind}"
        self.title, self.teacher = f"Programming {number}", f"teacher-{number}"

    def open(self, page, user="learner-77", role="student", **query):
        query = urlencode({"user": user, "role": role, "course": self.title, **query})
        page.goto(f"{self.address}/course/?{query}")
        return tool_in(page)

    def teach(self, page, **query):
        return self.open(page, self.teacher, "staff", **query)


def connect_and_link(frame, portal, name):
    window = new_window(frame, "Open the portal")
    sign_in(window, portal, "instructor")
    window.get_by_label(DEMO).check()
    window.get_by_role("button", name="Connect").click()
    expect(window.get_by_text("to choose what to link")).to_be_visible()
    window.close()
    frame.get_by_label(name).check()
    frame.get_by_role("button", name="Add to the course").click()
    expect(frame.get_by_role("heading")).to_have_text(f"Linked {name}")


@pytest.fixture
def linked(visit, portal, site, published):
    def linked(kind="moodle"):
        course = Course(site, kind)
        connect_and_link(course.teach(visit(), pick=1), portal, published)
        return course

    return linked


@pytest.mark.parametrize(
    ("kind", "agent"),
    [("moodle", PLAIN), ("canvas", PLAIN), ("canvas", OLD)],
    ids=["moodle", "canvas", "canvas with storage"],
)
def test_the_first_link_arrives_and_opens_in_the_frame(visit, portal, site, published, kind, agent):
    course = Course(site, kind)
    connect_and_link(course.teach(visit(**agent), pick=1), portal, published)
    student = visit(**agent)
    expect(course.open(student).locator("h1")).to_have_text(published)
    assert bool(student.context.cookies()) == (agent is PLAIN)

    # From now on a launch signs the teacher in.
    window = new_window(course.teach(visit(**agent)), "Open the portal")
    expect(window.get_by_text(f"{course.title} on {kind.title()}")).to_be_visible()


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
def test_with_neither_cookies_nor_storage_a_window_helps(visit, portal, site, published, kind):
    course = Course(site, kind)
    frame = course.teach(visit(**OLD), pick=1, app=1)
    window = new_window(frame, "Open in a new window")
    expect(window.get_by_role("heading")).to_have_text(f"Go back to {kind.title()}")
    window.close()
    connect_and_link(frame, portal, published)

    student = visit(**OLD)
    for _ in range(2):
        frame = course.open(student, app=1)
        expect(new_window(frame, "Open in a new window").locator("h1")).to_have_text(published)
        expect(frame.get_by_text("To open it once more, reload")).to_be_visible()
        expect(frame.get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize(("kind", "agent"), [("moodle", PLAIN), ("canvas", OLD)])
def test_a_launch_works_once_and_only_in_its_browser(visit, linked, published, kind, agent):
    course = linked(kind)
    own, other = (visit(expecting_refusals=True, **agent) for _ in range(2))
    expect(course.open(own, fault="held").get_by_text("Held back")).to_be_visible()
    other.goto(f"{course.address}/replay/")
    expect(tool_in(other).get_by_text(REFUSED)).to_be_visible()
    send = f"document.querySelector('[name=tool]').src = '{course.address}/last/'"
    own.evaluate(send)
    expect(tool_in(own).locator("h1")).to_have_text(published)
    own.evaluate(send)
    expect(tool_in(own).get_by_text(REFUSED)).to_be_visible()


def test_a_token_is_checked_but_a_clock_may_be_ahead(visit, linked, published):
    course, student = linked(), visit(expecting_refusals=True)
    expect(course.open(student, fault="clock").locator("h1")).to_have_text(published)
    for fault in ("expiry", "signature", "audience"):
        expect(course.open(student, fault=fault).get_by_text(REFUSED)).to_be_visible()


def test_the_frame_takes_the_height_of_its_page(visit, linked, published):
    frame = linked("canvas").open(visit())
    expect(frame.locator("h1")).to_have_text(published)

    def height_without_scrolling():
        inner, outer = frame.locator("html").evaluate("page => [page.scrollHeight, innerHeight]")
        return inner == outer != 500 and outer

    before = eventually(height_without_scrolling)
    frame.locator("details:not([open]) > summary").first.click()
    eventually(lambda: height_without_scrolling() > before)


def test_nothing_ticked_and_a_second_instructor_are_no_dead_ends(visit, portal, linked, published):
    course = linked()
    frame = course.open(visit(), "colleague", "staff", pick=1)
    expect(frame.get_by_text("This course is connected already")).to_be_visible()
    window = new_window(frame, "Open the portal")
    sign_in(window, portal, "admin")
    window.get_by_role("button", name="Link my account").click()
    expect(window.get_by_text("to choose what to link")).to_be_visible()
    window.close()
    frame.get_by_role("button", name="Add to the course").click()
    expect(frame.get_by_text("Nothing was ticked")).to_be_visible()
    frame.get_by_label(published).check()
    frame.get_by_role("button", name="Add to the course").click()
    expect(frame.get_by_role("heading")).to_have_text(f"Linked {published}")


def test_a_copied_course_is_connected_in_one_step(visit, portal, linked, published):
    course = linked()
    portal.python(
        "from kcportal.exchange.copying import copy_course;"
        f"copy = copy_course(Course.objects.get(title={DEMO!r}), 'Next term', "
        "User.objects.get(username='instructor'));"
        f"copy.bundles.filter(name={published!r}).update(name='Renamed')"
    )
    student, teacher = visit(expecting_refusals=True), visit()
    for choice, heading in ((None, "Renamed"), (DEMO, published)):
        course.title += " again"
        expect(course.open(student).get_by_text("has yet to connect")).to_be_visible()
        frame = course.teach(teacher)
        if choice:
            frame.get_by_label(choice).check()
        frame.get_by_role("button", name="Connect").click()
        expect(frame.get_by_text(f"Students who open this link get {heading}")).to_be_visible()
        expect(course.open(student).locator("h1")).to_have_text(heading)


def test_what_is_published_meanwhile_appears_in_the_picker(visit, portal, linked):
    frame = linked().teach(visit(), pick=1)
    expect(frame.get_by_role("button", name="Add to the course")).to_be_visible()
    own = visit("instructor")
    own.goto(PUBLISH)
    own.locator("li", has_text="Decisions").first.get_by_role("button", name="Publish").click()
    expect(frame.get_by_label("Decisions")).to_be_visible()


def test_a_platform_that_is_switched_off_shows_why(visit, linked):
    course, admin = linked(), visit("admin")
    admin.goto("/admin/platforms/")
    admin.get_by_role("link", name="Moodle").click()

    def accept(is_on):
        admin.get_by_label("Accept its launches").set_checked(is_on)
        with admin.expect_navigation():
            admin.get_by_role("button", name="Save").click()

    accept(False)
    try:
        frame = course.open(visit(expecting_refusals=True))
        expect(frame.get_by_text("switched off")).to_be_visible()
    finally:
        accept(True)


def test_a_backup_has_the_connections_and_nothing_of_a_student(
    visit, portal, linked, published, tmp_path
):
    expect(linked().open(visit()).locator("h1")).to_have_text(published)
    portal.manage("backup", tmp_path / "backup.zip")
    backup = zipfile.ZipFile(tmp_path / "backup.zip")
    for table in ("lti_tool.key", "lti_tool.ltiuser", "lms.connection", "publishing.publication"):
        assert backup.read(f"{table}.jsonl")
    assert not any(b"learner-77" in backup.read(each) for each in backup.namelist())


def test_an_invited_newcomer_joins_by_way_of_sign_in(visit, portal, issuer):
    secret = portal.python(
        "from kcportal.courses.members import invite;"
        f"course = Course.objects.get(title={DEMO!r});"
        "print(invite(course, 'ta', User.objects.get(username='instructor')))"
    )
    page = visit()
    page.route(f"{issuer}/oauth2/authorize*", skip_the_providers_form)
    page.goto(f"/join/{secret}/")
    page.get_by_role("link", name="Sign in").last.click()
    page.get_by_role("button", name="Campus").click()
    page.get_by_role("button", name="Authorize").click()
    expect(page).to_have_url("/courses/demo-programming-in-python/")


def skip_the_providers_form(route):
    """The provider's own form loads its stylesheet from the internet."""
    if route.request.method == "POST":
        return route.continue_()
    form = '<form method="post"><button name="sub" value="newcomer">Authorize</button></form>'
    return route.fulfill(body=form, content_type="text/html")
