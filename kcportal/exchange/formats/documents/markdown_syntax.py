"""A parser for Markdown and the dialects that courses use, which each add their own containers."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

TAG = re.compile(r"""<(/?)([A-Za-z][\w.:-]{0,60})((?:"[^"]*"|'[^']*'|[^<>"']){0,2000}+)>""")
# The elements that only shape text. Any other is a container.
FORMATTING = frozenset(
    "a b big blockquote br caption center cite code dd dl dt em figcaption figure font h1 h2 h3 h4 "
    "h5 h6 hr i img kbd li mark nobr ol p pre q s samp script small span strong style sub sup "
    "table tbody td tfoot th thead tr tt u ul var iframe video audio source input svg".split()
)
_QUOTING_FENCE = re.compile(r'`{3,}+(\w+ \w+="[^"`]*+`[^"]*+")')
_BRACKETED = re.compile(r"\\\((.{1,500}?)\\\)|\\\[(.{1,500}?)\\\]", re.DOTALL)
_MARK_LINE = re.compile(
    r":{3,}.*|/{3,}(?: .*)?"  # a fenced div, or a block of PyMdown
    r"|\{[{%].*|\w+\}\}"  # a tag of a template language
    r"|\{:.*\}"  # Kramdown's attributes for the block above
    r"|\([\w:.-]+\)=|% .*|\+{3}.*"  # MyST's target, comment and break
    r"|[=#*-]* *(?:BEGIN|END) [A-Z][A-Z ]*[=#*-]*"
)


def _mark_line(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Take a line that opens or closes a container as a token of its own.

    By CommonMark's rules a tag swallows all up to the next empty line, Markdown included.
    """
    if state.is_code_block(line):
        return False
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    tag = TAG.match(text)
    is_container = tag and tag[2].lower() not in FORMATTING and "<pre" not in text
    if not (is_container or (_MARK_LINE.fullmatch(text) and not text.startswith("# "))):
        return False
    if not silent:
        token = state.push("tag_line" if is_container else "mark_line", "", 0)
        token.content = text
        token.map = [line, line + 1]
        state.line = line + 1
    return True


def _quoting_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take a fence whose title quotes code, which CommonMark does not allow."""
    start, stop = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if not (found := _QUOTING_FENCE.fullmatch(state.src, start, stop)):
        return False
    source = state.src
    state.src = source[: found.start(1)] + found[1].replace("`", "'") + source[stop:]
    try:
        return fence(state, line, end, silent)
    finally:
        state.src = source


def _bracketed_formula(state: StateInline, silent: bool) -> bool:
    """Take a formula in MathJax's brackets. Without a sign of LaTeX, they are only escaped."""
    found = _BRACKETED.match(state.src, state.pos)
    if not (found and re.search(r"[\\^_=]|^\w$", latex := found[1] or found[2])):
        return False
    if not silent:
        state.push("math_inline", "math", 0).content = latex.strip()
    state.pos = found.end()
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable("table")
    parser.use(admon_plugin).use(amsmath_plugin).use(myst_role_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("html_block", "mark_line", _mark_line, {"alt": interrupts})
    parser.block.ruler.before("fence", "quoting_fence", _quoting_fence, {"alt": interrupts})
    parser.inline.ruler.before("escape", "bracketed_formula", _bracketed_formula)
    return parser


PARSER = _parser()
