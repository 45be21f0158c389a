"""Statements as Markdown. Many were written as plain text about code, which has to stay intact."""

import re
from itertools import takewhile
from typing import Any

import nh3
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, heading, list_block
from markdown_it.rules_inline import StateInline, emphasis, link
from mdit_py_plugins.dollarmath import dollarmath_plugin

from kcportal.courses import formulas, pictures

register = template.Library()
_WRAPPED_FROM = 60  # characters

_OPERATOR = re.compile(r"(?<=[\w)\]])\*+(?=[\w(])|_+")  # as in 2*3*4, x**2 and __init__


def _emphasis(state: StateInline, silent: bool) -> bool:
    if not (operator := _OPERATOR.match(state.src, state.pos)):
        return emphasis.tokenize(state, silent)
    if not silent:
        state.pending += operator[0]
    state.pos = operator.end()
    return True


def _only_with_words(rule: Any) -> Any:
    """Make a block rule pass over lines without words.

    A line such as `* * *` or `# #` is the output that an exercise asks for.
    """

    def guarded(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        text = state.src[state.bMarks[line] : state.eMarks[line]]
        return any(map(str.isalnum, text)) and bool(rule(state, line, end, silent))

    return guarded


def _not_a_call(rule: Any) -> Any:
    """Make the link rule pass over what follows a name.

    `table[key](value)` is code, and no link.
    """

    def guarded(state: StateInline, silent: bool) -> bool:
        follows_a_name = state.pos and re.match(r"[\w\])]", state.src[state.pos - 1])
        return not follows_a_name and bool(rule(state, silent))

    return guarded


def _renderer() -> MarkdownIt:
    # Left out: HTML and entities, `\` escapes, `>` quotes, and rules of dashes or stars.
    renderer = MarkdownIt("zero")
    renderer.enable(["fence", "code", "heading", "list", "table"])
    renderer.enable(["backticks", "newline", "emphasis", "autolink", "link", "image"])
    renderer.inline.ruler.at("link", _not_a_call(link))
    renderer.inline.ruler.at("emphasis", _emphasis)
    for name, rule in (("heading", heading), ("list", list_block)):
        renderer.block.ruler.at(name, _only_with_words(rule), {"alt": ["paragraph"]})
    renderer.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    renderer.add_render_rule("math_inline", _formula)
    renderer.add_render_rule("math_block", _formula)
    # A heading would break the page's own outline.
    renderer.add_render_rule("heading_open", lambda *_: "<p><strong>")
    renderer.add_render_rule("heading_close", lambda *_: "</strong></p>")
    renderer.add_render_rule("image", _picture)
    renderer.add_render_rule("softbreak", _line_break)
    return renderer


def _line_break(self: Any, tokens: Any, at: int, *_: Any) -> str:
    """Render a line break.

    Short lines are sample output, and stay apart. A long one was only wrapped.
    """
    earlier = (tokens[before] for before in reversed(range(at)))
    line = takewhile(lambda token: token.type != "softbreak", earlier)
    is_wrapped = sum(len(token.content) for token in line) >= _WRAPPED_FROM
    return "\n" if is_wrapped else "<br>\n"


def _formula(self: Any, tokens: Any, at: int, *_: Any) -> str:
    formula = tokens[at]
    if not formula.block and formula.content.startswith("{") and "\\" not in formula.content:
        return format_html("${}$", formula.content)  # as in JavaScript's `${a}${b}`
    return formulas.mathml(formula.content, is_displayed=formula.block)


def _picture(self: Any, tokens: Any, at: int, *_: Any) -> str:
    """Render a picture. One on another site becomes a link, or it would report who looks at it."""
    source, description = tokens[at].attrs["src"], tokens[at].content
    if pictures.digests_in([f"({source})"]):
        return format_html('<img src="{}" alt="{}" loading="lazy">', source, description)
    return format_html('<a href="{}">Picture: {}</a>', source, description)


def _without_foreign_pictures(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "src" and not value.startswith("picture:") else value


_RENDERER = _renderer()
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | formulas.TAGS,
    attributes={"a": {"href"}, "ol": {"start"}, "img": {"src", "alt", "loading"}}
    | dict.fromkeys(formulas.TAGS, formulas.ATTRIBUTES),
    attribute_filter=_without_foreign_pictures,
    url_schemes={"http", "https", "mailto", "picture"},
    url_relative="deny",
)


@register.filter
def prose(statement: str) -> SafeString:
    html = _CLEANER.clean(_RENDERER.render(statement or ""))
    return SafeString(pictures.with_sources(html, pictures.address_of))
