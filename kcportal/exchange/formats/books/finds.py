"""What a page turns out to hold: examples and exercises."""

from dataclasses import dataclass, field

from kcportal.courses.holds import Hold
from kcportal.exchange.formats.documents.tree import Listing, Node, Page


@dataclass(eq=False, kw_only=True)
class Find:
    page: Page
    chapter: str
    section: str  # the heading above it
    anchor: str = ""  # on the published page
    title: str = ""
    label: str = ""
    prose: list[Node] = field(default_factory=list)
    programs: list[Listing] = field(default_factory=list)  # an exercise's are its solution
    hold: Hold | None = None


@dataclass(eq=False, kw_only=True)
class Example(Find):
    answer_to: str = ""  # the label or title of the solution that it stands in, if it does
    output: str = ""  # that the page shows below it


@dataclass(eq=False, kw_only=True)
class Exercise(Find):
    number: str = ""  # in its list
    starter: list[Listing] = field(default_factory=list)
    is_a_quiz: bool = False
    has_its_answer: bool = False  # even if that is prose, or an empty cell
