from playwright.sync_api import expect

from tests.browser.steps import open_tab, trained_course
from tests.programs import ROWS


def test_a_week_is_prepared_by_keyboard_and_a_student_answers(visit):
    page = visit("instructor")
    trained_course(page, "Week")
    page.get_by_role("link", name="Start preparing").click()
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.keyboard.type("echo")
    page.keyboard.press("Enter")
    expect(page.locator(".candidates h3")).to_have_text(["Echo"])
    for key, progress in [("1", 1), ("u", 0), ("Enter", 1), ("0", 2)]:
        expect(page.locator("[data-question]")).to_be_focused()
        page.keyboard.press(key)
        expect(page.get_by_text(f"{progress} of 2 prepared")).to_be_visible()

    page.reload()
    expect(page.get_by_role("heading", name="No example fits")).to_be_visible()
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.get_by_text("Students miss nothing here.")).to_be_visible()

    student = visit()
    student.goto(page.get_by_label("Link to Loops").input_value())
    with student.expect_response(lambda response: response.request.method == "POST"):
        student.get_by_text("See the example that your instructor chose").click()
    student.get_by_role("button", name="No").click()
    expect(student.get_by_text("Thank you.")).to_be_visible()
    page.locator(".steps a").first.click()
    expect(page.get_by_text("opened 1 time. Did it help? Yes: 0. No: 1.")).to_be_visible()


def test_a_student_gets_a_hint_without_leaving_the_lesson(visit):
    page = visit("instructor")
    trained_course(page, "Hints")
    open_tab(page, "Prepare", "Publish")
    topic = page.locator(".publication", has_text="Loops")
    topic.get_by_text("Opening date and help").click()
    topic.get_by_label("Give hints on students' own attempts").check()
    topic.get_by_role("button", name="Publish").click()

    student = visit()
    student.goto(page.get_by_label("Link to Loops").input_value())
    student.get_by_text("Help with my attempt").first.click()
    attempt = ROWS[1]["code"].replace("km = km + leg", "km = leg")
    student.get_by_label("Your program").first.fill(attempt)
    student.get_by_role("button", name="Give me a hint").first.click()
    expect(student.locator(".hinted").first).to_contain_text("Overwriting instead of accumulating")
    expect(student.locator(".hinted .in-A").first).to_contain_text("km = leg")
