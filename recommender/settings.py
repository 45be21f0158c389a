"""The settings of the default ranker. `benchmarks.ablation` measures what its parts add."""

from dataclasses import dataclass, field

from recommender.patterns.fine import Family


def _family_weights() -> dict[str, float]:
    return {
        Family.NODE: 1,
        Family.SUBTREE: 0.6,
        Family.CONTROL: 0.7,
        Family.ROLE: 1,
        Family.IDIOM: 2,
        Family.FLOW: 0.5,
    }


@dataclass(frozen=True)
class Settings:
    """How the first stage weighs a program. The second stage's weights are fitted."""

    family_weights: dict[str, float] = field(default_factory=_family_weights)
    """What one occurrence of each kind of pattern counts."""
    repeat_bonus: float = 0.7
    """A pattern that occurs n times counts 1 + this times log n."""
    rarity_power: float = 1.1
    """A pattern counts its IDF to this power."""
    weight_of_a_single_pattern: float = 0.5
    """A factor for what only one program has, and so says little about any other."""
    weight_of_a_single_word: float = 0.3
    """The same for a word."""
    sets_scaffolding_aside: bool = True
    """Whether shared starter code and test harnesses count nothing."""

    learns_attention: bool = True
    """Whether training learns a factor for each pattern and context, from the course's topics."""
    attention_temperature: float = 0.1
    """That of the contrastive loss."""
    pull_of_patterns: float = 0.15
    """The strength of the prior that holds a pattern's attention near 1."""
    pull_of_contexts: float = 10
    """The same for a context, such as a print or driver code."""

    wording_share: float = 0.17
    """The part of a vector's squared length that names and words get."""
    topic_share: float = 0.08
    """The part that the topic gets. In a course without topics, it goes to the words."""
    topic_temperature: float = 0.03
    """That of the softmax by which an activity without a topic borrows likely ones."""

    patterns_of_substance: int = 16
    """A program with fewer is scaled down."""
    generic_discount: float = 0.3
    """The power by which a program that is near everything is scaled down."""
    nearby_share: float = 0.15
    """The part of the course whose likeness to a program says how generic it is."""

    sources_of_a_guess: int = 5
    """A challenge without code borrows the patterns of so many programs that are worded like it."""
    worded_alike: float = 0.3
    """The likeness of wording from which such a guess counts in full."""
    wording_of_the_unsolved: float = 0.5
    """The `wording_share` of a challenge without code."""
