from playwright.sync_api import expect

from tests.browser.steps import trained_course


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
