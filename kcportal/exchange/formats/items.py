"""What a format's reader yields."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

QUESTIONS = "questions"  # the symptom of an exercise that asks for no program


class KeyFrom(StrEnum):
    ID = "id"
    PATH = "path"
    NAME = "name"  # a title such as `ex_3`
    CODE = "code"


class Item(NamedTuple):
    """What a format module found: where, and the fields that the source has."""

    source: str
    fields: Mapping[str, Any]
    file: str = ""  # or the folder around them all
    key_from: KeyFrom = KeyFrom.ID


class Skip(NamedTuple):
    source: str
    reason: str
    handle: str = ""  # by which the preview may bring it back
    symptom: str = ""  # for the check-up, which counts the skips that have the same
