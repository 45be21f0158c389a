from playwright.sync_api import expect

from tests.browser.steps import create_course, open_activity, open_tab, upload
from tests.kcportal.exchange.samples import FOLDER, zipped


def test_a_zip_goes_through_its_preview_to_recommendations(visit, tmp_path):
    page = visit("instructor")
    create_course(page, "From a zip")
    upload(page, "course.zip", zipped(FOLDER))

    page.get_by_role("link", name="Skipped").click()
    page.get_by_label("Select 2_loops/test_scores.py").check()
    page.get_by_role("button", name="Bring back").click()
    page.get_by_role("link", name="New (5)").click()
    page.get_by_label("Select Test scores").check()
    page.get_by_label("Topic to set").fill("Lists")
    page.get_by_role("button", name="Set topic").click()
    page.get_by_role("button", name="Import 5 activities").click()

    expect(page.locator("#model")).to_contain_text("Version 1")
    expect(page.locator("tbody td:first-child")).to_have_text(["Loops", "Lists", "Input"])
    open_activity(page, "Trip length")
    expect(page.locator(".candidates h3 a").first).to_have_text("The bill")

    for path in ("course/2_loops/total.py", "course/10_input/echo.py", "course/.git/HEAD"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(FOLDER[path])
    open_tab(page, "Activities", "Import")
    page.get_by_label("Or a folder").set_input_files(tmp_path / "course")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("navigation", name="Preview")).to_have_text("Unchanged (2)")
    page.get_by_role("button", name="Discard").click()
