"""axe-core over every page. The `visit` fixture also fails on a console error or CSP violation."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.kcportal.addresses import RULES, address

pytestmark = pytest.mark.slow

DEMO = "demo-programming-in-python"
NO_PAGES = {
    "courses:picture",
    "health",
    "jobs:progress",
    "bundles:look",
    "exchange:export",
    "exchange:bundle",
}
NO_PAGES |= {
    "lms:keys",
    "findings:summary",
    "curriculum:picture",
    "learning:export",
    "learning:handout",
    "bundles:why",
    "audits:better",
    "publishing:shortfalls",
}
PAGES = [
    name for name, rule in RULES.items() if rule[0] and name not in NO_PAGES and "api:" not in name
]
REPEATS = "main :is(tr, li, article, section, .line):nth-of-type(n + 5)"
WCAG = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    "resultTypes": ["violations"],
    "preload": False,
}


@pytest.fixture(scope="module")
def things(portal):
    return json.loads(portal.python("from tests.browser.full_demo import fill; fill()"))


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_no_page_has_a_serious_finding_or_scrolls_sideways(visit, things, scheme, width):
    page, axe, faults = visit("admin"), Axe(), []
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    for name in PAGES:
        assert page.goto(address(name, DEMO, things)).ok, name
        expect(page.locator("progress")).to_have_count(0)
        page.evaluate("for (const each of document.querySelectorAll('details')) each.open = true")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((name, "scrolls sideways"))
        # Axe is slow on long pages, and the fifth of a kind shows nothing new.
        page.locator(REPEATS).evaluate_all("all => all.forEach(each => each.remove())")
        for found in axe.run(page, options=WCAG).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((name, found["id"], found["nodes"][0]["html"][:150]))
    assert faults == []
