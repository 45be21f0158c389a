"""The kinds of evidence that add to a score."""

from enum import Enum


class Evidence(Enum):
    OTHER = "Small shared pieces"  # the patterns of the code, as far as no shared KC explains them
    NAMES = "Names in the code"
    WORDING = "Wording"
    TOPIC = "Topic, given or likely"


# A vector names the kind of each of its dimensions by its place in this list.
GROUPS = [kind.name for kind in Evidence]
