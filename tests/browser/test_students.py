from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_a_student_gets_help_on_a_phone_by_keyboard_and_without_javascript(visit, browser):
    instructor = visit("instructor")
    instructor.goto("/courses/demo-programming-in-python/publish/")
    topic = instructor.locator("li", has_text="Lists").first
    topic.get_by_role("button", name="Publish", exact=True).click()
    link = topic.get_by_role("textbox").input_value()

    with browser.new_context(
        java_script_enabled=False, viewport={"width": 390, "height": 800}
    ) as phone:
        page = phone.new_page()
        page.goto(link)
        page.locator(".stuck > summary").first.press("Enter")
        expect(page.locator(".stuck[open] .key").first).to_be_visible()
        expect(page.locator(".stuck[open] .rail.kc-A").first).to_be_visible()
        assert page.locator("html").bounding_box()["width"] == 390
        page.get_by_role("button", name="Yes").first.press("Enter")
        page.get_by_role("link", name="Back to the challenge").press("Enter")
        page.wait_for_url("**#activity-*")

    instructor.goto(page.url)
    instructor.locator(".stuck > summary").first.click()
    assert [
        each["id"]
        for each in Axe().run(instructor, options={"preload": False}).response["violations"]
    ] == []
