"""What several walks through the portal begin with."""

from playwright.sync_api import expect

from tests.programs import ROWS, jsonl


def create_course(page, title):
    page.goto("/")
    page.get_by_label("Title").fill(title)
    page.get_by_role("button", name="Create course").click()


def open_tab(page, section, tab):
    page.get_by_role("navigation", name="Course").get_by_role("link", name=section).click()
    page.get_by_role("navigation", name=section).get_by_role("link", name=tab).click()


def upload(page, name, content):
    open_tab(page, "Activities", "Import")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Upload").click()


def trained_course(page, title, rows=ROWS):
    create_course(page, title)
    upload(page, "course.jsonl", jsonl(rows).encode())
    page.get_by_role("button", name=f"Import {len(rows)} activities").click()
    expect(page.locator("#model")).to_contain_text("Version 1")


def open_activity(page, title):
    page.get_by_role("link", name="Activities", exact=True).click()
    page.get_by_role("link", name=title, exact=True).click()
