"""Reading a course as its students can."""

import io
import zipfile

from bs4 import BeautifulSoup
from django.test import Client

from kcportal.publishing.actions import publish


def crawl(address):
    """Every page behind a link, by its address."""
    pages = {address: Client().get(address)}
    for link in BeautifulSoup(pages[address].text, "html.parser").select("a[href^='?']"):
        pages[link["href"]] = Client().get(address + link["href"])
    return pages


def all_that_students_get(instructor, course):
    """The text of each way in which a course reaches them."""
    exports = f"/courses/{course.slug}/export/"
    cartridge = zipfile.ZipFile(io.BytesIO(instructor.get(f"{exports}imscc/").getvalue()))
    found = {
        "pages": [page.content for page in crawl(publish(course).get_absolute_url()).values()],
        "cartridge": [cartridge.read(name) for name in cartridge.namelist() if "pages/" in name],
        "handouts": [
            instructor.get(f"{exports}bundle/{b.pk}/").getvalue() for b in course.bundles.all()
        ],
    }
    return {
        name: BeautifulSoup(b"".join(each).decode(), "html.parser").get_text()
        for name, each in found.items()
    }
