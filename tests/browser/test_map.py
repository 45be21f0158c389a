from playwright.sync_api import expect


def test_the_map_works_by_keyboard(visit):
    page = visit("ta")
    page.goto("/courses/demo-programming-in-python/map/")
    page.get_by_label("Colour by").select_option("concept")
    page.get_by_label("Concept", exact=True).select_option("For loop")
    expect(page.locator(".map")).to_contain_text("100%")

    page.get_by_role("link", name="Download as SVG").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#cell h2")).to_have_text("Cell 3")

    page.get_by_label("Code", exact=True).fill("class A:\n def f(self):\n  self.x = 1\nA().f()")
    page.get_by_role("button", name="Place it").click()
    expect(page.locator("#cell")).to_contain_text("Defining a class")
