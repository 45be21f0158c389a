"""What a container is for, by the words of its name, tags and title, whatever its format."""

import re
from enum import Enum, auto

from kcportal.common.sheets import words_of
from kcportal.exchange.formats.documents.tree import Box, Section
from kcportal.exchange.formats.wording import (
    EXERCISE_TITLE,
    EXERCISE_WORDS,
    EXERCISES_TITLE,
    SOLUTION_TITLE,
    SOLUTION_WORDS,
)
from recommender.syntax import language_named


class Role(Enum):
    PLAIN = auto()
    EXERCISE = auto()
    EXERCISES = auto()  # each of its items or subsections is one
    DETAILS = auto()  # of an exercise: its input, its limits
    STARTER = auto()
    OUTPUT = auto()
    HINT = auto()
    EXPLANATION = auto()  # of how to solve it
    SOLUTION = auto()
    TEST = auto()
    QUIZ = auto()
    REMOVED = auto()  # from the published page
    FOLDED = auto()
    UNKNOWN = auto()


VISIBLE = {Role.PLAIN, Role.EXERCISE, Role.EXERCISES, Role.DETAILS, Role.STARTER, Role.OUTPUT}

# The first role that has one of a box's words is its role.
_WORDS = {
    Role.SOLUTION: " ".join(SOLUTION_WORDS)
    + " sol solved instructor instructoronly teacher scheme",
    Role.HINT: "hint feedback",
    Role.TEST: "test check grade autograder",
    Role.QUIZ: "quiz mchoice fillintheblank shortanswer dragndrop clickablearea poll "
    "selectquestion hparsons choices matches cardsort fillin",
    Role.REMOVED: "remove ignore hidecode comment index indexsee idx meta raw qnum toctree disqus "
    "youtube video datafile glossary showeval animation include role highlight tableofcontents "
    "frontmatter docinfo bibliography id",
    Role.STARTER: "starter stub skeleton template",
    Role.EXERCISE: " ".join(EXERCISE_WORDS) + " exr activity project exploration investigation",
    Role.OUTPUT: "output result data console",
    Role.FOLDED: "hide hidden fold folded collapse dropdown toggle details reveal",
}
_ROLE_OF_WORD = {word: role for role in reversed(_WORDS) for word in _WORDS[role].split()}
# Boxes and tags that are known to hide nothing.
_HARMLESS = frozenset(
    """
    cell item list numbered quote quotation blockquote epigraph note notes notice tip tips warning
    warn info information important caution attention danger error success abstract summary seealso
    see also admonition callout alert smart text box block aside margin sidebar topic rubric panel
    card grid row col column columns container center centre centered left right flushleft figure
    image table caption listing code source sourcecode program example examples definition theorem
    lemma proof remark insight observation assemblage objectives objective keypoints questions
    prereq checklist discussion testimonial statement introduction conclusion description document
    body main article section div span p minipage frame tabbed tabs tabset set group only if
    interactive book online offline compare sample expected in browser programming coding practice
    timed exercism advanced primary secondary light dark default small large simple minimal
    unnumbered full width wide run autorun refresh untrusted demo no beautify global async module
    linenos linenums number lines copy nocopy wrap editable runnable noplayground live lang
    language python py java js javascript c cpp learning variant csv longtable rst class input
    """.split()
)
_HARMLESS_TAGS = re.compile(
    r"(hide|remove|scroll)[-_](output|stdout|stderr|print)s?|output.?scroll|raises.exception|keep"
    r"|skip.execution|thebe.init|(section|chapter)_.*|no(codelens|canvas|pre|indent|tebook|wrap)"
    r"|adaptive|numbered|practice|stdin|show_?code|coach|chatcodes|enabledownload|datafile|force"
    r"|echo|eval|output|warning|message|error|cache|autorun|include.?code|parameters|highlight.*"
    r"|no.execute|autograde|showoutput|language|caption|timelimit|optional|shownumbers|noshow.*",
    re.IGNORECASE,
)
_TITLES = {
    Role.HINT: r"((show|need|a) )*(hints?|tips?)\b.{0,30}",
    Role.TEST: r"(unit |hidden )?tests?( your \w+)?",
    Role.STARTER: r"(starter|starting|skeleton|template)( code)?",
    Role.DETAILS: r"((sample|expected|example) )?(input|output)s?( format)?|constraints|limits"
    r"|requirements|test cases|code(:.*)?",
    Role.EXPLANATION: r"(algorithm|approach|explanation|walkthrough)s?(:.*)?",
}


def role_of(node: Section | Box) -> Role:
    by_title = _role_of_title(node.title)
    if isinstance(node, Section):
        return by_title or (
            Role.EXERCISES if EXERCISES_TITLE.search(node.title[-60:]) else Role.PLAIN
        )
    if _ROLE_OF_WORD.get(node.name) is Role.QUIZ:  # whose options may be called `answer_a`
        return Role.QUIZ
    roles = {_ROLE_OF_WORD.get(word) for word in _telling_words(node)}
    roles |= {by_title} & {Role.SOLUTION, Role.HINT, Role.EXERCISE}
    if node.name == "tab" and not by_title and not language_named(node.title):
        roles.add(Role.FOLDED)
    role = next((role for role in _WORDS if role in roles), Role.PLAIN)
    # An exercise stays one, and is held. Nothing else may pass for harmless by one of its words.
    return Role.UNKNOWN if role in VISIBLE - {Role.EXERCISE} and not is_known(node) else role


def is_known(node: Section | Box) -> bool:
    return isinstance(node, Section) or _telling_words(node) <= _ROLE_OF_WORD.keys()


def _telling_words(box: Box) -> set[str]:
    names = [box.name, *(tag for tag in box.tags if not _HARMLESS_TAGS.fullmatch(tag))]
    words = {word for name in names for word in words_of(name[:100])} - _HARMLESS - {"tab"}
    return {
        word.removesuffix("s") if word.removesuffix("s") in _ROLE_OF_WORD else word
        for word in words
        if not word.isdigit()
    }


def _role_of_title(title: str) -> Role | None:
    title = title[:100].strip("*_` ")
    if SOLUTION_TITLE.match(title):
        return Role.SOLUTION
    if EXERCISE_TITLE.match(title):
        return Role.EXERCISE
    bare = title.casefold().strip(" :.")
    return next((role for role, pattern in _TITLES.items() if re.fullmatch(pattern, bare)), None)
