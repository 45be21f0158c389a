import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from kcportal.courses.templatetags.prose import prose


def test_markdown_is_rendered():
    html = prose("# Task\n**Sum** *all* of `xs`:\n\n- one\n- [two](https://example.org)\n")
    tags = [tag.name for tag in BeautifulSoup(html, "html.parser").find_all()]
    assert tags == ["p", "strong", "p", "strong", "em", "code", "ul", "li", "li", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "Write __init__ and _helper_",
        "2*3*4 and x**2 + y**2 and a * b * c",
        "*\n* *\n* * *\n*****\n# #\n---",
        ">>> table[key](value)",
        r"a<b and List<String> &lt; C:\*.txt",
    ],
)
def test_plain_text_about_code_stays_as_it_is(text):
    assert BeautifulSoup(prose(text), "html.parser").get_text().strip() == text


PIECES = ["<script>", "<img src=x onerror=f()>", "[a]", "(javascript:f())", "![b]", "(//x/y)"]
PIECES += ['(https://x/"onclick="f)', "<javascript:f()>", "`", "```", "*", " ", "\n", "- ", "|"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_nothing_runs_and_nothing_is_loaded(pieces):
    for tag in BeautifulSoup(prose("".join(pieces)), "html.parser").find_all():
        assert tag.name not in ("script", "img")
        assert tag.attrs.keys() <= {"href", "rel"}
        assert tag.get("href", "https:").startswith("https:")
