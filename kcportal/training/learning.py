"""The step of training that learns from a course's people."""

from collections.abc import Sequence

import numpy as np

from kcportal.courses.models import Activity, Kind
from kcportal.evaluation.judgements import LabelledPair
from recommender.candidates import Field
from recommender.evaluation.quality import Quality
from recommender.judgements import FEWEST_JUDGEMENTS, Judgement, strong_share
from recommender.model import Model


def usable(said: Sequence[LabelledPair], activities: Sequence[Activity]) -> list[LabelledPair]:
    """The judgements on present activities, or none while they are too few to learn from."""
    present = {activity.pk for activity in activities}
    found = [each for each in said if each.pair <= present]
    return found if len(found) >= FEWEST_JUDGEMENTS else []


def learn(
    model: Model, activities: Sequence[Activity], field: Field, said: Sequence[LabelledPair]
) -> None:
    """Move the model's weights by what people have said."""
    # The web process imports this module too, and must not load torch.
    from recommender.discovery.teaching import learn_shifts

    row_of = {activity.pk: row for row, activity in enumerate(activities)}
    judgements = [Judgement(row_of[a], row_of[b], label, judge) for a, b, label, judge in said]
    is_example = np.array([activity.kind == Kind.EXAMPLE for activity in activities])
    model.arrays["taught"] = learn_shifts(field, model.first_weights, is_example, judgements)


def calibrate(model: Model, quality: Quality) -> None:
    """Set the threshold of a strong match.

    With enough held-out verdicts, "strong" comes to mean a measured share of good ones.
    """
    usual = model.thresholds
    if share := strong_share(quality.scores.tolist(), (quality.labels == 1).tolist(), usual):
        model.settings["thresholds"] = [usual.weak_below, share.threshold]
        model.settings["strong_share"] = share._asdict()
