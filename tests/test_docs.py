"""The manual's links lead somewhere, and its samples work."""

import re
import tomllib

import pytest

from kcportal.exchange.formats.books.activities import slug_of
from recommender.kcs.outline import Outline
from recommender.kcs.rules import Rule
from recommender.kcs.vocabulary import vocabulary
from recommender.mistakes.misconceptions import misconceptions
from recommender.syntax import parse
from tests.kcportal.exchange.samples import read
from tests.portal import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def samples_in(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return [sample for _, sample in re.findall(rf"(?ms)^(`{{3,}}){language}\n(.*?)^\1$", text)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\(([\w./]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in map(slug_of, headings)


def test_the_tutorials_chapter_gives_an_example_and_a_solved_challenge():
    (chapter,) = samples_in("tutorial.md", "markdown")
    example, challenge = (record.values for record in read({"loops.md": chapter}).records)
    assert (example["kind"], example["hold"], challenge["kind"]) == ("example", "", "challenge")
    assert "steps += day" in challenge["code"]
    assert "steps += day" not in challenge["statement"]


def test_the_sample_rules_find_what_they_are_said_to():
    entries = tomllib.loads("".join(samples_in("kcs.md", "toml")))
    assert entries.keys() <= vocabulary().keys() | misconceptions().keys()
    for key in ("PRODUCT", "PRODUCT_FROM_ZERO"):
        entry = entries[key]
        rule = Rule(*entry["rule"], entry.get("where"))
        assert rule.occurrences(Outline(parse(*entry["shows"]["python"], "python")))
        assert not rule.occurrences(Outline(parse(*entry["lacks"]["python"], "python")))
