import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--test-third-party-cookie-phaseout",  # blocks them, as Safari and private windows do
]
PATIENCE = 60_000  # milliseconds; long enough for a worker to start and train

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser, portal):
    """A page signed in as one of the portal's accounts. Any console error fails the test."""
    contexts, errors = [], []

    def visit(username=None, expecting_refusals=False, **options):
        contexts.append(
            browser.new_context(base_url=portal.url, ignore_https_errors=True, **options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)

        def note(message):
            if message.type == "error" and not (expecting_refusals and "403" in message.text):
                errors.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        if username:
            page.goto("/")
            page.get_by_label("Username").fill(username)
            page.get_by_label("Password").fill(portal.passwords[username])
            page.get_by_role("button", name="Sign in", exact=True).click()
            page.wait_for_url(f"{portal.url}/")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors, errors
