from contextlib import suppress

from playwright.sync_api import expect

from tests.browser.steps import open_activity, open_tab, trained_course


def test_an_instructor_goes_from_proposals_to_an_edited_and_undone_bundle(visit):
    page = visit("instructor")
    trained_course(page, "Curation")
    page.get_by_role("link", name="Bundles", exact=True).click()
    page.get_by_text("Why these proposals?").click()
    expect(page.locator(".dendrogram .holds")).to_have_count(4)

    proposal = page.locator(".proposal", has_text="Distance")
    proposal.get_by_role("button", name="See the code").click()
    expect(page.locator("#look .rail.kc-A").first).to_be_visible()
    page.keyboard.press("Escape")
    proposal.get_by_label("Name of the proposed bundle").fill("Sums")
    proposal.get_by_role("button", name="Accept").click()
    bundle = page.locator(".bundle")
    expect(bundle.locator("li a")).to_have_text(["Total", "Distance"])

    record, near_the_top = page.locator("[data-member]", has_text="Record"), {"x": 30, "y": 2}
    for _ in range(3):  # a drag can get lost while the redrawn board still settles
        record.drag_to(bundle.locator("li").nth(1), target_position=near_the_top)
        with suppress(AssertionError):
            expect(bundle.locator("li a")).to_have_count(3, timeout=10_000)
            break
    expect(bundle.locator("li a")).to_have_text(["Total", "Record", "Distance"])
    page.get_by_label("Select Record").press("Alt+ArrowDown")
    expect(bundle.locator("li a")).to_have_text(["Total", "Distance", "Record"])

    page.get_by_label("Select Distance").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(bundle.locator("li a")).to_have_text(["Total", "Record"])

    page.get_by_role("button", name="Undo").click()
    expect(bundle.locator("li a")).to_have_text(["Total", "Distance", "Record"])

    bundle.get_by_text("Edit").click()
    bundle.get_by_label("Name of the bundle").fill("Totals")
    page.keyboard.press("Enter")
    expect(bundle.locator("h4")).to_have_text("Totals")

    page.locator(".proposal", has_text="Guests").get_by_role("textbox").fill("Sentinels")
    page.locator("[value=accept-all]").click()
    expect(page.locator(".bundle", has_text="Guests").locator("h4")).to_have_text("Sentinels")
    open_tab(page, "Overview", "History")
    expect(page.locator(".rows li")).to_have_count(7)


def test_proposals_are_reviewed_by_keyboard_with_the_code_in_view(visit):
    page = visit("instructor")
    trained_course(page, "Review")
    page.get_by_role("link", name="Review proposed bundles").click()
    page.evaluate("window.neverReloaded = true")
    shown = page.locator(".program h2")
    for first, key in zip(["Total", "Tallest", "Echo", "Factorial", "Echo"], "asrua", strict=True):
        expect(shown.first).to_have_text(first)
        expect(page.locator(".rail.kc-A").first).to_be_visible()
        page.keyboard.press(key)
    expect(shown.first).to_have_text("Factorial")
    assert page.evaluate("window.neverReloaded")

    page.set_viewport_size({"width": 390, "height": 800})
    page.mouse.wheel(0, 500)
    expect(page.get_by_role("button", name="Accept")).to_be_in_viewport()
    page.get_by_role("link", name="Board").click()
    expect(page.locator(".bundle li a")).to_have_text(["Total", "Distance", "Echo", "Guests"])


def test_topics_are_reordered_by_dragging_and_by_keyboard(visit):
    page = visit("instructor")
    trained_course(page, "Order")
    page.get_by_role("link", name="Edit topics").click()
    page.evaluate("window.neverReloaded = true")
    handle = page.get_by_label("Move Recursion with")
    with page.expect_response("**/topics/"):
        handle.drag_to(page.locator("[data-topic]").first, target_position={"x": 30, "y": 2})
    with page.expect_response("**/topics/"):
        page.get_by_label("Move Loops with").press("ArrowDown")
    expect(page.get_by_label("Move Loops with")).to_be_focused()
    assert page.evaluate("window.neverReloaded")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("tbody td:first-child a")).to_have_text(["Recursion", "Input", "Loops"])


def invited_ta(instructor, visit, name):
    instructor.get_by_role("link", name="Settings").click()
    instructor.get_by_role("button", name="Make a link").click()
    page = visit()
    page.goto(instructor.locator("#secret").input_value())
    page.get_by_label("Username").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill("long enough 42")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Audit", exact=True).click()
    return page


def titles(page):
    expect(page.locator(".program h2")).to_have_count(2)
    return page.locator(".program h2").all_inner_texts()


def test_two_tas_lead_to_a_block_that_survives_a_retrain(visit):
    instructor = visit("instructor")
    trained_course(instructor, "Auditing")
    first, second = (invited_ta(instructor, visit, name) for name in ("ta-one", "ta-two"))
    left, right = titles(first)

    first.evaluate("window.neverReloaded = true")
    first.keyboard.press("n")
    first.keyboard.type("<b>3 is not a key here</b>")
    for key in ("Enter", "m", "3"):
        first.keyboard.press(key)
    expect(first.get_by_text("You have judged 1.")).to_be_visible()
    expect(first.locator("#verdict")).to_be_focused()
    assert titles(first) != [left, right]
    first.keyboard.press("b")
    expect(first.get_by_role("button", name="Wrong")).to_have_attribute("aria-pressed", "true")
    assert first.evaluate("window.neverReloaded")
    sought = next(each for each in ("Factorial", "Echo") if each not in titles(second))
    second.keyboard.press("r")
    second.keyboard.type(sought)
    expect(second.locator("[name=better] option:checked")).to_have_text(sought)
    second.keyboard.press("Enter")
    second.keyboard.press("1")
    expect(second.get_by_text("You have judged 1.")).to_be_visible()

    instructor.get_by_role("link", name="Audit", exact=True).click()
    instructor.get_by_role("link", name="Results").click()
    judged = instructor.locator("li", has_text="<b>3 is not a key here</b>")
    expect(judged).to_contain_text("The explanation misleads")
    judged.get_by_role("button", name="Block").click()
    expect(judged).to_contain_text("Blocked by instructor")
    open_activity(instructor, "Echo")
    instructor.get_by_role("link", name="Edit").click()
    instructor.get_by_label("Statement").fill("Something new to learn from.")
    instructor.get_by_role("button", name="Save").click()
    instructor.get_by_role("link", name="Overview").click()
    instructor.get_by_role("button", name="Retrain").click()
    expect(instructor.locator("#model")).to_contain_text("Version 2")

    open_activity(instructor, left)
    expect(instructor.get_by_text("Blocked by an instructor")).to_contain_text(right)
    assert right not in instructor.locator(".candidates h3 a").all_inner_texts()
