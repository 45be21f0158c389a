"""Formulas in LaTeX, as the MathML that browsers draw by themselves."""

import re
from functools import lru_cache

from django.utils.html import format_html
from latex2mathml.converter import convert

TAGS = set(
    "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose "
    "msub msup msubsup munder mover munderover mtable mtr mtd".split()
)
ATTRIBUTES = set(
    "display displaystyle mathvariant linethickness stretchy fence accent form width "
    "columnalign minsize maxsize scriptlevel".split()
)
_LONGEST = 2_000
_STRAY_BRACKET = re.compile(rf"<(?!/?(?:{'|'.join(TAGS)})\b)")  # text is copied as it stands


@lru_cache(maxsize=4096)
def mathml(latex: str, *, is_displayed: bool) -> str:
    """The formula, or its source where it cannot be drawn. The result still has to be cleaned."""
    source = format_html("<code>{}</code>", latex)
    if len(latex) > _LONGEST:
        return source
    # The converter's `aligned` shows the ampersands, and its `align` numbers the lines.
    latex = re.sub(r"\{(?:aligned|align|eqnarray\*?)\}", "{align*}", latex)
    try:
        drawn = convert(latex, display="block" if is_displayed else "inline")
    except Exception:  # its errors have no common base
        return source
    return _STRAY_BRACKET.sub("&lt;", drawn)
