from playwright.sync_api import expect

from tests.browser.steps import trained_course
from tests.programs import ROWS

LESSON = "with open(path) as poem:\n    for verse in poem:\n        print(verse)\n"
TASK = "with open(name) as log:\n    for line in log:\n        print(line.upper())\n"


def test_a_gap_is_filled_from_a_second_course_and_never_from_an_outsiders(visit):
    secret = {"title": "Secret lesson", "code": TASK.replace("log", "book")}
    trained_course(visit("admin"), "Outsiders", [*ROWS, secret])
    page = visit("instructor")
    trained_course(page, "Second", [*ROWS, {"title": "Reading a poem", "code": LESSON}])
    task = {"title": "Shout the log", "kind": "challenge", "topic": "Input", "code": TASK}
    trained_course(page, "With a gap", [*ROWS, task])

    page.goto(f"{page.url}attention/")
    page.locator("li", has_text="Reading and writing files").get_by_text("Find an example").click()
    offer = page.locator("details.fold", has_text="Reading a poem")
    offer.evaluate("fold => fold.open = true")  # the demo's library has offers too
    expect(offer.locator("button.kc-A")).to_contain_text("Reading and writing files")
    expect(offer.locator(".rail.kc-A").first).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Secret lesson")
    offer.get_by_role("button", name="Copy into this course").click()

    expect(page.get_by_text("Copied from “Second” by instructor")).to_be_visible()
    page.goto("/courses/with-a-gap/attention/")
    expect(page.get_by_text("Nothing needs attention")).to_be_visible()
