"""Moodle XML with CodeRunner questions."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

from kcportal.common.errors import Refused
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.documents.markdown import statement_of
from kcportal.exchange.formats.items import Item, Skip
from kcportal.exchange.formats.markup import from_json, xml_elements
from kcportal.uploads.files import File
from recommender.syntax import language_named

_PLACEHOLDER = re.compile(r"\{\{ ?(\w+) ?\}\}")
# CodeRunner's own types for languages that the portal does not read.
_OTHER_LANGUAGES = re.compile(r"pascal|php|octave|matlab|sql|haskell|graph|ruby|rust|prolog")


def read(file: File, columns: Columns) -> Iterator[Item | Skip]:
    category: list[str] = []
    used = Counter[str]()
    for question in _questions(file.text()):
        name = question.findtext("name/text", "").strip()
        kind = question.get("type")
        if kind == "category":
            # A slash within a category's name is doubled.
            parts = re.split(r"(?<!/)/(?!/)", question.findtext("category/text", "").strip())
            category = [p.replace("//", "/") for p in parts if p != "top" and not p.startswith("$")]
        elif kind != "coderunner":
            yield Skip(name, "It is not a CodeRunner question.")
        elif question.findtext("prototypetype", "").strip() not in ("", "0"):
            yield Skip(name, "It is a prototype, and not an exercise.")
        else:
            # Names repeat, and a number is unique only within its category.
            key = question.findtext("idnumber", "").strip() or "/".join([*category, name])
            used[key] += 1
            key += f"~{used[key]}" if used[key] > 1 else ""
            try:
                about = {"id": key, "title": name, "topic": "".join(category[-1:])}
                yield Item(name, about | _fields(question))
            except Refused as reason:
                yield Skip(name, str(reason))


def _questions(text: str) -> Iterator[Element]:
    if "<quiz" not in text[:5000]:
        raise Refused("It is XML, but no question bank.")
    for depth, element in xml_elements(text):
        if depth == 1:
            if element.tag == "question":
                yield element
            element.clear()


def _fields(question: Element) -> dict[str, Any]:
    statement = question.findtext("questiontext/text", "")
    for file in question.iterfind("questiontext/file[@encoding='base64']"):
        embedded = f"data:image/png;base64,{''.join((file.text or '').split())}"
        statement = statement.replace(f"@@PLUGINFILE@@/{quote(file.get('name', ''))}", embedded, 1)
    if question.find("questiontext[@format='markdown']") is None:
        statement = statement_of(statement, is_html=True)
    texts = {
        "statement": statement,
        "code": _program(question.findtext("answer", "")),
        "starter": _program(question.findtext("answerpreload", "")),
    }
    if question.findtext("twigall", "").strip() == "1":
        texts = _filled_in(texts, question.findtext("templateparams", ""))
    return {**texts, "kind": "challenge", "language": _language(question)}


def _language(question: Element) -> str:
    """A question's language.

    Sites invent their own types. Where nothing names a language, the code has to tell.
    """
    editor = question.findtext("acelang", "").split(",")
    default = [name for name in editor if name.endswith("*") or len(editor) == 1]
    runner = question.findtext("coderunnertype", "").casefold()
    names = [*default, question.findtext("language", ""), *re.findall(r"[a-z+]+", runner)]
    if other := _OTHER_LANGUAGES.search(" ".join(names)):
        return other[0]
    return next(filter(language_named, names), "")


def _program(answer: str) -> str:
    """The program in an answer. Some kinds of question keep their answer as JSON."""
    if not re.match(r'\s*(\{\s*"|\[\s*["[{])', answer):
        return answer
    with suppress(Refused, LookupError, TypeError):
        return "".join(from_json(answer)["answer_code"])
    raise Refused("Its answer is not a program.")


def _filled_in(texts: dict[str, str], parameters: str) -> dict[str, str]:
    """A template with its placeholders filled in.

    Plain placeholders only: a template is never run.
    """
    values = {}
    with suppress(Refused, TypeError, ValueError):
        values = {name: str(value)[:200] for name, value in dict(from_json(parameters)).items()}
    filled = {
        name: _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)
        for name, text in texts.items()
    }
    warning = "It is a template. Its plain placeholders are filled in, so check the rest."
    return filled | {"warning": warning} if any("{{" in t for t in texts.values()) else filled
