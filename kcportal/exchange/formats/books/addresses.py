"""Where a page is published, below the address of its site."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote

from kcportal.exchange.formats.documents.includes import Files
from kcportal.exchange.formats.documents.tree import Page

_ROOTS = ("index.rst", "_toc.yml", "SUMMARY.md", "_quarto.yml")  # beside a site's sources
_A_REPOSITORY = re.compile(r"https?://(?:www\.)?git(?:hub|lab)\.com/[^/]+/[^/]+")
_SHOWS_SOURCES = re.compile(r"/(blob|tree|src/branch)/|nbviewer\.|colab\.")


def address_of(page: Page, files: Files) -> str:
    if page.address:
        return page.address.lstrip("/")
    for folder in reversed(page.path.parents):
        below = page.path.relative_to(folder).with_suffix("")
        if folder / "mkdocs.yml" in files and below.parts[0] == "docs":
            return f"{below.relative_to('docs')}/".removesuffix("index/")
        if folder / "config.yaml" in files and below.parts[0] == "episodes":
            return f"{below.name}.html"
        if any(folder / name in files for name in _ROOTS):
            return f"{below}.html"
    return str(page.path if page.is_notebook else page.path.with_suffix(".html"))


def link_to(site: str, path: PurePosixPath, address: str, anchor: str) -> str:
    """The link to an activity. A site that shows a repository has the files under their paths."""
    root = re.sub(r"(index\.html?)?([?#].*)?$", "", site).rstrip("/")
    if _A_REPOSITORY.fullmatch(root):
        root = f"{root.removesuffix('.git')}/blob/HEAD"
    if _SHOWS_SOURCES.search(f"{root}/") or not address:
        return f"{root}/{quote(str(path))}"
    return f"{root}/{quote(address)}" + (f"#{quote(anchor)}" if anchor else "")
