"""The named signals from which the second stage scores an example for a task.

Each is between 0 and about 1, and more of it is never worse.
"""

from enum import Enum


class Signal(Enum):
    LIKENESS = "Likeness of code and words"  # the first stage's score
    STATEMENT = "The words of the task"
    HEADING = "The example's title and section"
    IDENTIFIERS = "The same identifiers"
    SHARED_KCS = "The same main KCs"
    COVERAGE = "How much of the task it covers"
    ASKED_KCS = "It shows what the task asks for"
    NAMED_KCS = "Both speak of the same KCs"
    NEW_KCS = "It shows what the topic introduces"
    SUBSTANCE = "It is more than a fragment"
    SAME_TOPIC = "The same topic"
    TAUGHT = "Not from a later topic"
    SAME_SECTION = "The same section"
    BEFORE = "Earlier in the book"
    NEARNESS = "Near it in the book"


COLUMN = {signal: column for column, signal in enumerate(Signal)}
