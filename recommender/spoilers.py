"""Whether a text gives away what a challenge asks for.

It compares tokens and parses nothing, so it reads prose, comments and broken code as it does a
program.
"""

import keyword
import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from rapidfuzz.fuzz import ratio

from recommender.syntax import LANGUAGES
from recommender.syntax.source import split_lines

_SHARE_OF_A_SOLUTION = 0.8
_TOKENS_OF_A_TELLING_LINE = 3  # more than `else:` or `return total`
_TOKENS_OF_A_QUOTATION = 8  # a line this long counts even in the middle of another
_TOKENS_OF_A_SHAPE = 12  # a shorter program is like too many others, once its names are gone
_TOKENS_OF_A_PHRASE = 4
FEWEST_PHRASES = 25  # a shorter solution shares most of its phrases with other programs by chance
_LIKENESS_OF_A_FIX = 93  # percent
_LIKENESS_OF_A_REQUESTED_FIX = 80  # where the statement says that the starter code is broken

_STRING = r"""(?:"(?:[^"\\\n]|\\.){0,500}+"|'(?:[^'\\\n]|\\.){0,500}+')"""
_DOCSTRING = r"""^[ \t]*(?P<quotes>"{3}|'{3})(?s:.*?)(?:(?P=quotes)|\Z)"""
_COMMENTS = {
    "#": rf"(?P<comment>#.*|{_DOCSTRING})|{_STRING}",
    "//": rf"(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|{_STRING}",
}
_TOKEN = re.compile(r"\w+|[^\s{};]")  # without what only a style of braces decides
_TOKEN_OR_STRING = re.compile(rf"{_STRING}|{_TOKEN.pattern}")
_MARGIN = re.compile(r"^(?:[\s#/*>]|\.\.\.)+")  # of a comment, a quotation or a console
_IN_BACKTICKS = re.compile(r"`([^`\n]+)`")
_IMPORTS = ("import ", "from ", "# include ", "using ", "package ")
_KEYWORDS = {*keyword.kwlist, *"do let const var new null true false this self".split()}

_DEFINITION = re.compile(
    r"\b(?:def|class|function|interface|struct|record) +(\w+)"
    r"|\b(\w+) *= *(?:async *)?(?:function\b|lambda\b|\([^()]{0,200}\) *=>|\w+ *=>)"
    r"|\b(?<!new )(\w+) *\([^();]{0,200}\)[\w ,]{0,60}\s*\{"
)
_ANY_PROGRAM_HAS = re.compile(
    r"__\w+|[Mm]ain|constructor|toString|equals|if|for|while|switch|catch|try|function"
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s|\n\s*\n")
_ASKS = re.compile(
    r"\b(?:(?:re)?writ|defin|(?:re)?implement|creat|complet|finish|add|mak|build|develop|design"
    r"|giv|fill|provid|cod)(?:e|ing)?\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_FIX = re.compile(r"\b(?:fix|debug|repair|correct the|bugs?|errors?)\b", re.IGNORECASE)
# What follows these is what the answer uses, takes or resembles.
_DESCRIBES = re.compile(
    r"\b(?:that|which|uses?|using|calls?|calling|like|similar|based|from|of|with|for|to|in)\b"
)
_NAME = re.compile(
    r"(?:called|named|function|method|class)\W{1,4}(\w+)|`(\w+)|\b(\w+)\(|\b(\w+) (?:class|method"
    r"|function)\b|\b([A-Za-z]+_\w+|[a-z]+[A-Z]\w*)"
)
_CALLED = re.compile(r"\b(?:called|named)\W{1,4}(\w+)")


Phrase = tuple[str, ...]


class Spoiler(Enum):
    """Each value says what a text does to a challenge, whose title follows it."""

    SOLUTION = "holds the solution of"
    BLANK = "shows a line that is blanked in"
    NAME = "defines what is asked for in"
    STARTER = "may be the mended starter code of"


@dataclass(frozen=True)
class Exposed:
    """What students would read."""

    prose: str
    code: str
    language: str
    is_worked: bool  # its definitions are complete, and no stubs

    @cached_property
    def _bare_code(self) -> str:
        return without_comments(self.code, self.language)

    @cached_property
    def _lines(self) -> set[str]:
        lines = split_lines(f"{self.prose}\n{self.code}\n{self._bare_code}")
        pieces = [*lines, *(_MARGIN.sub("", line) for line in lines)]
        return set(map(_spaced, [*pieces, *_IN_BACKTICKS.findall(self.prose)]))

    @cached_property
    def _stream(self) -> str:
        return f" {_spaced(self.prose)} {_spaced(self.code)} "

    @cached_property
    def program(self) -> str:
        return _spaced(self._bare_code)

    @cached_property
    def phrases(self) -> set[Phrase]:
        return phrases_of(self.code, self.language)

    @cached_property
    def shape(self) -> str:
        return _shape_of(f"{self.prose}\n{self._bare_code}")

    @cached_property
    def names(self) -> set[str]:
        return defined_names(self._bare_code) if self.is_worked else set()

    def shows(self, line: str) -> bool:
        is_long = _tokens_in(line) >= _TOKENS_OF_A_QUOTATION
        return line in self._lines or (is_long and f" {line} " in self._stream)


@dataclass(frozen=True)
class Secret:
    """What a challenge leaves to its students. `given` is the code that they start from."""

    wording: str
    solution: str
    given: str
    blanks: tuple[int, ...]
    language: str

    def is_solved_in(self, exposed: Exposed) -> bool:
        if self._shape and self._shape in exposed.shape:
            return True
        if self.blanks or not self._own_lines:
            return False
        # Another draft of the solution may differ a little on most of its lines.
        own = self._own_phrases
        is_long = len(own) >= FEWEST_PHRASES
        if is_long and len(own & exposed.phrases) >= _SHARE_OF_A_SOLUTION * len(own):
            return True
        shown = sum(_tokens_in(line) for line in self._own_lines if exposed.shows(line))
        return shown >= _SHARE_OF_A_SOLUTION * self._own_tokens

    def spoiled_by(self, exposed: Exposed) -> Spoiler | None:
        if self.is_solved_in(exposed):
            return Spoiler.SOLUTION
        if any(map(exposed.shows, self._blanked_lines)):
            return Spoiler.BLANK
        if exposed.names and not exposed.names.isdisjoint(self._names):
            return Spoiler.NAME
        if not self.solution and exposed.is_worked and self._may_be_mended_in(exposed):
            return Spoiler.STARTER
        return None

    def _may_be_mended_in(self, exposed: Exposed) -> bool:
        """Whether an example is the starter code but for a few characters, as a fix would be."""
        if _tokens_in(self._starter) < _TOKENS_OF_A_SHAPE:
            return False
        if _ASKS_FOR_A_FIX.search(self.wording):  # which may be one of indentation alone
            cutoff = _LIKENESS_OF_A_REQUESTED_FIX
        elif self._starter != exposed.program:
            cutoff = _LIKENESS_OF_A_FIX
        else:
            return False
        return bool(ratio(self._starter, exposed.program, score_cutoff=cutoff))

    @cached_property
    def _starter(self) -> str:
        return _spaced(without_comments(self.given, self.language))

    @cached_property
    def _bare_solution(self) -> str:
        return without_comments(self.solution, self.language)

    @cached_property
    def _lines(self) -> list[str]:
        return [_spaced(line) for line in split_lines(self._bare_solution)]

    @cached_property
    def _own_lines(self) -> set[str]:
        """The lines of the solution that students have to come up with."""
        given = map(_spaced, split_lines(without_comments(self.given, self.language)))
        return {line for line in self._lines if line and not line.startswith(_IMPORTS)} - set(given)

    @cached_property
    def _own_phrases(self) -> set[Phrase]:
        return phrases_of(self.solution, self.language) - phrases_of(self.given, self.language)

    @cached_property
    def _own_tokens(self) -> int:
        return sum(map(_tokens_in, self._own_lines))

    @cached_property
    def _blanked_lines(self) -> set[str]:
        lines = {line for number, line in enumerate(self._lines, 1) if number in self.blanks}
        return {
            line
            for line in lines & self._own_lines
            if _tokens_in(line) >= _TOKENS_OF_A_TELLING_LINE
        }

    @cached_property
    def _shape(self) -> str:
        shape = _shape_of(self._bare_solution)
        return shape if _tokens_in(shape.strip()) >= _TOKENS_OF_A_SHAPE else ""

    @cached_property
    def _names(self) -> set[str]:
        """The functions and classes that students are to write."""
        in_given = defined_names(without_comments(self.given, self.language))
        if not self.solution:
            return in_given | names_asked_for(self.wording)
        mentioned = set(re.findall(r"\w+", self.wording))
        return defined_names(self._bare_solution) & (mentioned | in_given)


def names_asked_for(statement: str) -> set[str]:
    """The names in a statement's requests, as in: Write a function `area` that uses `side`."""
    names = set()
    for sentence in _SENTENCE_END.split(statement):
        if request := _ASKS.search(sentence):
            rest = sentence[request.end() :].removeprefix(" in")
            subject = _DESCRIBES.split(rest, maxsplit=1)[0]
            names |= {name for found in _NAME.findall(subject) for name in found if name}
            names |= set(_CALLED.findall(rest))
    return names


def defined_names(code: str) -> set[str]:
    names = (name for found in _DEFINITION.findall(code) for name in found if name)
    return {name for name in names if not _ANY_PROGRAM_HAS.fullmatch(name)}


def without_comments(code: str, language: str) -> str:
    """The code without its comments and docstrings. Every line stays in its place."""

    def kept(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n") if found["comment"] else found[0]

    return re.sub(_COMMENTS[LANGUAGES[language].line_comment], kept, code, flags=re.MULTILINE)


def phrases_of(code: str, language: str) -> set[Phrase]:
    """Return each run of a few tokens in a program, without its comments."""
    tokens = _spaced(without_comments(code, language)).split()
    return set(zip(*(tokens[start:] for start in range(_TOKENS_OF_A_PHRASE)), strict=False))


def _spaced(text: str) -> str:
    return " ".join(_TOKEN.findall(text.replace("'", '"')))


def _tokens_in(spaced: str) -> int:
    return spaced.count(" ") + 1


def _shape_of(code: str) -> str:
    """The tokens, with a hole for each name that the author chose."""
    own = defined_names(code)
    tokens = ["", *_TOKEN_OR_STRING.findall(code), ""]
    shape = []
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_variable = (
            token.isidentifier() and token not in _KEYWORDS and before != "." and after != "("
        )
        shape.append(
            "_" if is_variable or token in own else "".join(token.split()).replace("'", '"')
        )
    return f" {' '.join(shape)} "
