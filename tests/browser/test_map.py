from playwright.sync_api import expect


def test_the_map_works_by_keyboard(visit):
    page = visit("ta")
    page.goto("/courses/demo-programming-in-python/map/")
    page.get_by_label("Colour by").select_option("concept")
    page.get_by_label("KC", exact=True).select_option("Loop over elements")
    expect(page.locator(".map-key")).to_contain_text("Loop over elements")

    page.set_viewport_size({"width": 390, "height": 500})
    page.get_by_role("link", name="Download as SVG").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**cell=2")
    expect(page.locator("#cell h2")).to_be_in_viewport()
    heading = page.locator("#cell h2").inner_text()
    page.get_by_role("link", name="Overview").click()
    page.go_back()
    expect(page.locator("#cell h2")).to_have_text(heading)

    page.goto("/courses/demo-programming-in-python/paste/")
    page.get_by_label("Code", exact=True).fill("class A:\n def f(self):\n  self.x = 1\nA().f()")
    page.get_by_role("button", name="Find matches").click()
    page.get_by_role("link", name="on the map").click()
    expect(page.locator("#cell")).to_contain_text("Defining a class")
