"""What was typed is kept, and what was asked for is done once."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import open_activity, trained_course


@pytest.fixture
def page(visit, request):
    page = visit("instructor")
    trained_course(page, request.node.name[-60:])
    return page


@pytest.fixture
def board(page):
    page.get_by_role("link", name="Bundles", exact=True).click()
    return page


def proposal(board, member):
    return board.locator(".proposal", has_text=member)


def test_a_double_click_answers_one_proposal_and_a_redraw_keeps_what_was_typed(board):
    proposal(board, "Guests").get_by_role("textbox").fill("Half a na")
    board.get_by_label("Select Factorial").check()
    board.get_by_label("Name of the new bundle").fill("Recursion")

    board.locator("[value=accept]").first.scroll_into_view_if_needed()
    box = board.locator("[value=accept]").first.bounding_box()
    board.mouse.move(box["x"] + 5, box["y"] + 5)
    for clicks in (1, 2):
        board.mouse.down(click_count=clicks)
        board.mouse.up(click_count=clicks)
        expect(board.locator(".bundle")).to_have_count(1)
    expect(proposal(board, "Guests").get_by_role("textbox")).to_have_value("Half a na")

    board.get_by_label("Name of the new bundle").press("Enter")
    expect(board.locator(".bundle", has_text="Factorial").locator("h4")).to_have_text("Recursion")
    expect(board.locator(".bundle")).to_have_count(2)
    expect(board.get_by_label("Select Factorial")).not_to_be_checked()


def test_a_click_during_a_request_is_carried_out_after_it(board):
    held = []
    board.route("**/answer/", lambda route: held.append(route), times=1)
    proposal(board, "Distance").get_by_role("button", name="Accept").click()
    proposal(board, "Guests").get_by_role("button", name="Accept").click()
    held[0].continue_()
    expect(board.locator(".bundle h4")).to_have_text(
        ["Running total in a loop", "Loop until a sentinel"]
    )


def test_a_verdict_outlives_an_expired_sign_in(page, portal):
    page.get_by_role("link", name="Audit", exact=True).click()
    page.get_by_label("Note").fill("Kept")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Wrong").click()

    page.get_by_label("Username").fill("instructor")
    expect(page.locator("#audit")).to_have_count(0)
    page.get_by_label("Password").fill(portal.passwords["instructor"])
    page.keyboard.press("Enter")
    expect(page.get_by_text("You have judged 1.")).to_be_visible()
    page.get_by_role("link", name="Results").click()
    expect(page.get_by_text("“Kept”")).to_be_visible()


def test_saving_one_row_or_being_refused_keeps_the_other_edits(page):
    page.get_by_role("link", name="Edit topics").click()
    first, second, third = (page.get_by_label(f"Name of topic {n}") for n in (1, 2, 3))
    second.fill("Reading")
    first.fill("Iteration")
    with page.expect_navigation():
        first.press("Enter")
    expect(second).to_have_value("Reading")

    third.fill("iteration")
    third.press("Enter")
    expect(page.get_by_text("already a topic called")).to_be_visible()
    expect(third).to_have_value("iteration")
    expect(second).to_have_value("Reading")


def test_blanks_are_set_previewed_and_follow_the_code(page):
    open_activity(page, "Distance")
    page.get_by_role("link", name="Edit").click()
    code, shown = page.get_by_label("Code", exact=True), page.locator("#for-students code")
    page.get_by_label("Line 3 is a blank").check()
    page.get_by_label("Note on line 3").fill("Adds a leg")
    expect(shown.nth(2)).to_have_text("________")

    code.fill(f"# A trip\n{code.input_value()}")
    expect(page.get_by_label("Line 4 is a blank")).to_be_checked()
    expect(page.get_by_label("Note on line 4")).to_have_value("Adds a leg")

    code.fill(code.input_value().replace("+ leg", "+ leg\n    km = round(km)"))
    expect(shown).to_have_count(0)
    page.get_by_label("Line 5 is a blank").check()
    page.get_by_label("I have checked them").check()
    expect(shown).to_have_count(6)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_title("Students fill in this line")).to_have_count(2)

    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("tbody tr")).to_have_count(7)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("tbody tr")).to_have_count(8)


def test_ticks_and_notes_outlive_a_redraw_and_an_expired_sign_in(page, portal):
    open_activity(page, "Factorial")
    page.get_by_role("link", name="Edit").click()
    code = page.locator("#id_code")
    with page.expect_response("**/preview/"):
        code.fill(f"# New\n{code.input_value()}")
        page.get_by_label("Note on line 1", exact=True).press_sequentially("Typed on", delay=90)
    page.get_by_label("Line 2 is a blank").check()
    page.wait_for_timeout(600)
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Username").fill("instructor")
    page.get_by_label("Password").fill(portal.passwords["instructor"])
    page.keyboard.press("Enter")
    expect(page.get_by_label("Note on line 2", exact=True)).to_have_value("Typed on")
    expect(page.get_by_label("Line 3 is a blank")).to_be_checked()


@pytest.fixture
def three_bundles(board):
    for member in ("Total", "Tallest", "Distance"):
        board.get_by_label(f"Select {member}", exact=True).first.check()
        board.get_by_label("Name of the new bundle").press("Enter")
        expect(board.locator(".bundle h4", has_text=member)).to_be_visible()
    return board


def test_enter_on_move_down_keeps_moving_and_never_undoes(three_bundles):
    board = three_bundles
    board.locator(".bundle summary").first.click()
    board.get_by_role("button", name="Move down").focus()
    for order in (["Tallest", "Total", "Distance"], ["Tallest", "Distance", "Total"]):
        board.keyboard.press("Enter")
        expect(board.locator(".bundle h4")).to_have_text(order)
    expect(board.locator(".bundle summary").last).to_be_focused()


def test_a_rename_is_still_stale_after_a_redraw(three_bundles, visit):
    mine, theirs = three_bundles, visit("instructor")
    theirs.goto(mine.url)
    for page, name in ((mine, "Mine"), (theirs, "Theirs")):
        page.locator(".bundle summary").first.click()
        page.get_by_label("Name of the bundle").first.fill(name)
    theirs.keyboard.press("Enter")
    expect(theirs.locator(".bundle h4").first).to_have_text("Theirs")
    proposal(mine, "Guests").get_by_role("button", name="Accept").click()
    expect(mine.locator(".bundle h4").first).to_have_text("Theirs")

    mine.locator(".bundle [name=name]").first.press("Enter")
    expect(mine.get_by_text("Someone else has just changed")).to_be_visible()
    mine.locator(".bundle [name=name]").first.press("Enter")
    expect(mine.locator(".bundle h4").first).to_have_text("Mine")
