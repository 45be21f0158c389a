"""What the words of a title or a statement say: whether it asks for code, or gives an answer."""

import re

from kcportal.common.sheets import words_of

_KINDS = {
    "challenge": "challenge exercise problem practice puzzle parson solution homework assignment",
    "example": "example worked demo",
}
EXERCISE_WORDS = (
    "exercise problem task question challenge übung aufgabe exercice ejercicio exercício esercizio "
    "oefening opdracht opgave tehtävä övning uppgift zadanie задача упражнение 练习"
).split()
SOLUTION_WORDS = (
    "solution answer soln spoiler lösung loesung musterlösung solución solucion solução soluzione "
    "corrigé oplossing uitwerking ratkaisu lösning løsning rozwiązanie решение ответ 答案 解答"
).split()
_EXERCISE = "|".join(EXERCISE_WORDS)
_SOLUTION = "|".join(SOLUTION_WORDS)

# "Exercise", "Task 3" and "Problem: sums" name one. "Problem solving" and "Exercises" do not.
EXERCISE_TITLE = re.compile(
    rf"[\W\d_]*(?:(?:programming|coding|practice|bonus|optional|extra|mini)[ -])?"
    rf"(?:{_EXERCISE}|your turn)(?: ?#?[a-z]?[\d.]+[a-z]?\b| [a-z]$|(?= ?[:–—(-])|\W*$)[\s:.–—-]*",
    re.IGNORECASE,
)
EXERCISES_TITLE = re.compile(
    r"(?:\b(?:exercises|homework|übungen|aufgaben|exercices|ejercicios|exercícios|oefeningen)"
    # "Printing Tasks" and "Graph Problems" are lessons.
    r"|(?:^[\W\d]*|(?:programming|coding|practice|review|homework|lab|extra|more) )"
    r"(?:problems|tasks|challenges)|^[\W\d]*(?:practice|exercises (?:for|on|in) .*))\W*$",
    re.IGNORECASE,
)
SOLUTION_TITLE = re.compile(
    r"[\W\d_]*(?:(?:click|here|to|for|show|see|view|reveal|check|a|an|the|my|our|one|sample|model"
    rf"|possible|suggested|example|reference|official|selected|exercise|appendix( \w\b)?)\W+)*"
    rf"(?:{_SOLUTION})(?:e?s|en)?(?:\W*$|\W{{0,3}}[:\d(]| (?:to|for|key|code)\b)",
    re.IGNORECASE,
)

_CLAUSE = r"(?:^|(?<=[.?!:,;*)]) +|\b(?:please|now|then|and|also|to|you|should|must) +)"
_REQUEST = re.compile(
    rf"{_CLAUSE}(?:(?:re)?write(?! down| out)|(?:re)?implement|define|create|complete|finish|fill"
    r"|fix|correct|debug|modify|change|extend|add|assign|convert|make|build|develop|design|devise"
    r"|code|print|return|store|save|sort|count|replace|update|rearrange|arrange|drag|put|refactor"
    r"|translate|generali[sz]e|edit|insert|remove|use|compute|calculate|read|ask)\b"
    r"|\b(?:your|the) (?:program|function|code|method|script) (?:should|must|needs)\b",
    re.IGNORECASE | re.MULTILINE,
)
_ORDER_FOR_A_PROGRAM = re.compile(
    r"(?:^|(?<=[.?!:*]) +)(?:please |now )?(?:write|implement) "
    r"(?:`|(?:an?|your own|some) (?:\w+ ){0,2}"
    r"(?:function|program|method|class|script|code|loop)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_QUESTION = re.compile(
    r"(?:^|(?<=[.?!:,*]) +)(?:what|which|why|how (?:many|does|do|is|would)|explain|predict|trace"
    r"|draw (?!a \w+ (?:with|using))|show|describe|discuss|compare|prove|give the big|is|does|will"
    r"|true or false|(?:click|press) (?:on )?(?:the )?\W*run|run|try (?:it|this|the|out|running))\b"
    r"|^(?:- )?\[[ x]\] ",
    re.IGNORECASE | re.MULTILINE,
)
_OPTIONS = re.compile(r"(?:^(?:\d{1,2}\.|-) .{1,150}\n*){2,12}\Z", re.MULTILINE)
_TRUE_OR_FALSE = re.compile(r"\W*\d?\W*true\W*\d?\W*false\W*", re.IGNORECASE)
_ABOUT_CODE = re.compile(r"\b(?:program|function|method|class|code|script|implement|turtle)", re.I)
_CODE_BLOCK = re.compile(r"^ *(`{3,}).*?^ *\1", re.DOTALL | re.MULTILINE)
_SUGGESTION = re.compile(r"\b(?:try|you can|you could|if you)\b[^.?!\n]*", re.IGNORECASE)


def kind_named(text: str) -> str | None:
    words = {word.rstrip("s0123456789") for word in words_of(text)}
    return next((kind for kind, names in _KINDS.items() if words & set(names.split())), None)


def names_a_solution(name: str) -> bool:
    """Whether the name of a file, a folder or a column has a word for a solution."""
    words = {word.rstrip("0123456789") for word in words_of(name)}
    words |= {word.removesuffix("s").removesuffix("en") for word in words}
    return not words.isdisjoint([*SOLUTION_WORDS, "solved", "sol"])


def prose_of(statement: str) -> str:
    return _CODE_BLOCK.sub("", statement[:20_000])


def asks_for_code(statement: str) -> bool:
    return bool(_REQUEST.search(prose_of(statement)))


def orders_a_program(statement: str) -> bool:
    """Whether it says outright that the reader is to write something. A tutorial seldom does."""
    return bool(_ORDER_FOR_A_PROGRAM.search(prose_of(statement)))


def _is_multiple_choice(prose: str) -> bool:
    """Whether it ends in a question and a list of short answers."""
    options = _OPTIONS.search(prose)
    if not options or orders_a_program(prose) or _REQUEST.search(options[0]):
        return False
    lead_in = prose[: options.start()].rstrip().rpartition("\n\n")[2]
    return "?" in lead_in or bool(_TRUE_OR_FALSE.fullmatch(options[0]))


def is_a_question(statement: str) -> bool:
    """Whether it asks only to explain, predict or run something.

    That takes evidence, so an exercise in a language that is not known here stays one.
    """
    prose = prose_of(statement)
    if _is_multiple_choice(prose.strip()):
        return True
    if not (_QUESTION.search(prose) or prose.rstrip().endswith("?")):
        return False
    if "```" not in statement and not _ABOUT_CODE.search(prose):
        return not re.search(
            r"\b(?:write|print|return|assign|create|can you)\b", prose, re.IGNORECASE
        )
    return not _REQUEST.search(_SUGGESTION.sub("", prose))
