"""All that the rest of the project has to know of each language."""

import re
from dataclasses import dataclass

from recommender.syntax.c import C
from recommender.syntax.cpp import Cpp
from recommender.syntax.java import Java
from recommender.syntax.javascript import JavaScript
from recommender.syntax.python import Python
from recommender.syntax.translator import Translator


@dataclass(frozen=True)
class Language:
    name: str  # also of its Pygments lexer, and of its part of `library.toml`
    title: str
    translator: type[Translator]
    suffixes: tuple[str, ...]
    telltales: str  # a regular expression for what other languages seldom have
    aliases: tuple[str, ...] = ()
    header_suffixes: tuple[str, ...] = ()
    line_comment: str = "//"
    has_block_scope: bool = True
    has_implicit_this: bool = False  # a method may name a field or another method alone
    has_whole_division: bool = True  # `/` on two integers gives an integer
    has_value_containers: bool = False  # declaring a collection makes an empty one


_ALL = [
    Language(
        "python",
        "Python",
        Python,
        (".py",),
        r"^\s*(def \w+\(|elif |from [\w.]+ import |import [\w., ]+$)|:$|\b(None|True|False)\b",
        aliases=("py", "ipython", "pycon"),
        line_comment="#",
        has_block_scope=False,
        has_whole_division=False,
    ),
    Language(
        "java",
        "Java",
        Java,
        (".java",),
        r"\b(System\.\w+\.|(public|private) \w|boolean|String\b|import java|implements|throws)"
        r"|\w\[\] \w",
        has_implicit_this=True,
    ),
    Language(
        "c",
        "C",
        C,
        (".c",),
        r"#\s*include\s*<\w+\.h>|(?<!\.)\b(printf|scanf|malloc|free|strlen)\s*\(|\btypedef\b|\bNULL\b",
        header_suffixes=(".h",),
    ),
    Language(
        "cpp",
        "C++",
        Cpp,
        (".cpp", ".cc", ".cxx"),
        r"#\s*include\s*<\w+>|\bstd::|\b(cout|cin|namespace|template|nullptr|push_back)\b"
        r"|\bvector<|\b(public|private):",
        aliases=("c++", "cxx"),
        header_suffixes=(".h", ".hpp", ".hh"),
        has_implicit_this=True,
        has_value_containers=True,
    ),
    Language(
        "javascript",
        "JavaScript",
        JavaScript,
        (".js", ".mjs", ".cjs"),
        r"\bconsole\.\w+\(|\b(let|const) [\w$]+ (=|of)|\bfunction\b[ \w*]*\(|=>|[=!]==|^export |`",
        aliases=("js", "node", "nodejs"),
        has_whole_division=False,
    ),
]
LANGUAGES = {language.name: language for language in _ALL}
# A header's suffix may fit several languages. It goes by the first.
BY_SUFFIX = {
    suffix: language
    for language in reversed(_ALL)
    for suffix in (*language.suffixes, *language.header_suffixes)
}


def language_named(text: str) -> Language | None:
    """The language of a name as files and people give it: `C++17`, `python3`, `JS`."""
    name = re.split(r"[^a-z+#]", text.strip().casefold())[0]
    return next((each for each in _ALL if name in (each.name, *each.aliases)), None)
