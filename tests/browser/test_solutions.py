from playwright.sync_api import expect

from tests.browser.steps import trained_course
from tests.programs import ROWS, TOTAL

UNSOLVED = [
    {"title": title, "kind": "challenge", "topic": "Loops", "statement": statement, "code": ""}
    for title, statement in [("Free", "Be original."), ("Tall", "Find the tallest height.")]
]


def test_solutions_are_pasted_in_by_keyboard(visit):
    page = visit("instructor")
    trained_course(page, "Unsolved", [*ROWS, *UNSOLVED])
    page.get_by_role("link", name="Paste them in").click()
    expect(page.get_by_label("Solution of Free")).to_be_focused()

    page.wait_for_load_state()
    page.keyboard.type("s")
    expect(page.get_by_label("Solution of Free")).to_have_value("s")
    page.keyboard.press("Escape")
    with page.expect_event("dialog") as asked:
        page.keyboard.press("s")
    assert asked.value.message == "Leave without saving what you typed?"

    for title in ("Tall", "Free"):
        expect(page.get_by_label(f"Solution of {title}")).to_be_focused()
        page.keyboard.insert_text(TOTAL)
        page.keyboard.press("Control+Enter")
    expect(page.get_by_text("No challenge lacks its solution")).to_be_visible()
