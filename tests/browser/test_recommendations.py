from playwright.sync_api import expect

from tests.browser.steps import open_activity, trained_course
from tests.programs import ROWS

UNTIDY = "\r\n\r\n# größe\u2028\r\nkm = 0\r\nfor é in trip:\r\n\tkm = km + é\r\nprint('→', km)\r\n"


def test_an_uploaded_course_is_trained_and_its_matches_are_explained(visit):
    page = visit("instructor")
    rows = [{**row, "code": UNTIDY} if row["id"] == "distance" else row for row in ROWS]
    trained_course(page, "Rails", rows)

    open_activity(page, "Distance")
    expect(page.locator(".candidates h3 a").first).to_have_text("Total")
    page.locator(".candidates h3 a").first.click()

    kc = page.get_by_role("button", name="Running total in a loop")
    letter = kc.locator(".letter").inner_text()
    left, right = page.locator(".pair .program").all()
    marked = f".line:has(.rail.kc-{letter}) code"
    assert left.locator(marked).all_inner_texts() == ["km = 0", "for é in trip:", "\tkm = km + é"]
    assert right.locator(marked).all_inner_texts() == [
        "total = 0",
        "for price in prices:",
        "    total += price",
    ]

    lines = [left.locator("[data-line='6']"), right.locator("[data-line='3']")]
    unlit = lines[0].evaluate("line => getComputedStyle(line).backgroundColor")
    kc.hover()
    for line in lines:
        expect(line).not_to_have_css("background-color", unlit)
