"""Two programs, the KCs that they share, and the rails that show them."""

from dataclasses import dataclass

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from recommender.explanation import Contribution, Rail, explain
from recommender.model import Encoding
from recommender.patterns.skills import Skill

LETTERS = "ABCD"


@dataclass(frozen=True)
class Share:
    name: str
    letter: str  # empty below the top few, which alone get rails
    contribution: Contribution


@dataclass(frozen=True)
class Comparison:
    left: Activity
    right: Activity
    shares: list[Share]

    @property
    def score(self) -> float:
        return sum(share.contribution.amount for share in self.shares)

    @property
    def leading(self) -> list[Share]:
        return self.shares[: len(LETTERS)]

    @property
    def minor(self) -> list[Share]:
        return self.shares[len(LETTERS) :]

    @property
    def minor_amount(self) -> float:
        return sum(share.contribution.amount for share in self.minor)

    @property
    def left_rails(self) -> list[tuple[str, Rail]]:
        return [(share.letter, share.contribution.rails[0]) for share in self.leading]

    @property
    def right_rails(self) -> list[tuple[str, Rail]]:
        return [(share.letter, share.contribution.rails[1]) for share in self.leading]


def compare(
    catalogue: Catalogue, left: Activity, right: Activity, encoded: Encoding | None = None
) -> Comparison:
    """`encoded` spares encoding `left` again for each of its matches."""
    encoded = encoded or catalogue.encode(left)
    shares = [
        Share(Skill[contribution.group].value, LETTERS[at : at + 1], contribution)
        for at, contribution in enumerate(
            explain(catalogue.model.groups, encoded, catalogue.encode(right))
        )
    ]
    return Comparison(left, right, shares)
