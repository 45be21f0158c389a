"""What people have said of pairs, and what follows from it without any learning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recommender.model import Thresholds
from recommender.vectors import Floats, Indices

FEWEST_JUDGEMENTS = 20  # to learn from
TEMPERATURE = 0.04  # the lead in score at which a match is e times as likely as its rival
_STRONG_SHARE = 0.8
_FEWEST_STRONG_VERDICTS = 15


class Judgement(NamedTuple):
    query: int  # rows
    other: int
    label: float  # 1 where the two go together, 0 where they do not
    judge: str  # whoever or whatever it comes from; each is trusted as far as it makes sense


class StrongShare(NamedTuple):
    threshold: float
    good: int
    judged: int


def strong_share(
    scores: Sequence[float], is_good: Sequence[bool], usual: Thresholds
) -> StrongShare | None:
    """The lowest score from which four judged pairs in five are good, given enough of them.

    Where there is no such score, the usual threshold stands, with the share that it has.
    """

    def share_from(threshold: float) -> StrongShare | None:
        verdicts = np.array(is_good, bool)[np.round(scores, 2) >= threshold]
        is_enough = len(verdicts) >= _FEWEST_STRONG_VERDICTS
        return StrongShare(threshold, int(verdicts.sum()), len(verdicts)) if is_enough else None

    lowest = usual.weak_below + 0.05
    candidates = sorted({score for score in np.round(scores, 2).tolist() if score >= lowest})
    shares = filter(None, map(share_from, candidates))
    good_enough = (share for share in shares if share.good >= _STRONG_SHARE * share.judged)
    return next(good_enough, None) or share_from(usual.strong_from)


def informativeness(rows: Indices, scores: Floats, ranks: Indices) -> Floats:
    """How much a verdict on each of the rows' first matches would teach: uncertainty sampling.

    It is the variance of "this match beats its best rival", which is highest where the two are
    level. A first match counts for more, since it is what people see.
    """
    first, second = np.zeros((2, rows.max(initial=0) + 1))
    first[rows[ranks == 1]] = scores[ranks == 1]
    second[rows[ranks == 2]] = scores[ranks == 2]
    rivals = np.where(ranks == 1, second[rows], first[rows])
    wins = expit((scores - rivals) / TEMPERATURE)
    worth: Floats = wins * (1 - wins) / np.sqrt(ranks)
    return worth
