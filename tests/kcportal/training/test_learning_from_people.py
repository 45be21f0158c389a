from datetime import timedelta

import pytest
from django.db.models import F

from kcportal.audits.actions import give_verdict
from kcportal.bundles.actions import Offer, reject
from kcportal.evaluation.judgements import learned_pairs, to_learn_from, verdicts_of
from kcportal.evaluation.labels import labels_of
from kcportal.jobs.sweeper import tidy
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.ranking import recommend
from kcportal.server.demo import create_demo_course
from kcportal.training.actions import train_now
from kcportal.training.quality import HeldOut
from kcportal.training.status import status_of
from recommender.signals import COLUMN, Signal
from tests.helpers import run_jobs, text_of


def catalogue(course):
    course.refresh_from_db()
    return catalogue_of(course)


@pytest.fixture
def audited(admin):
    """The demo, whose judge wants matches from the same topic."""
    course = create_demo_course()
    train_now(course)
    activities = course.activities.in_bulk()
    for activity in activities.values():
        for entry, *_ in recommend(catalogue(course), activity, top=2):
            rating = "good" if entry.topic_id == activity.topic_id else "wrong"
            give_verdict(admin.user, activity, activities[entry.pk], rating=rating)
    return course


def test_verdicts_retrain_a_course_once_its_judges_pause(audited, admin):
    def versions_after_tidying():
        tidy()
        run_jobs()
        return audited.versions.count()

    assert status_of(audited).is_stale
    assert versions_after_tidying() == 1
    audited.verdicts.update(given_at=F("given_at") - timedelta(hours=1))
    audited.versions.update(data_read_at=F("data_read_at") - timedelta(hours=2))
    audited.changes.update(made_at=F("made_at") - timedelta(hours=3))
    audited.activities.update(updated_at=F("updated_at") - timedelta(hours=3))
    assert versions_after_tidying() == versions_after_tidying() == 2
    assert catalogue(audited).model.arrays["taught"][COLUMN[Signal.SAME_TOPIC]] > 0.02
    page = text_of(admin.get(f"/courses/{audited.slug}/quality/"))
    assert "Counts for more The same topic" in page


def test_scores_still_split_exactly_and_only_the_unlearned_measures(audited):
    version = train_now(audited).version
    activities, learned = list(audited.activities.all()), learned_pairs([version])
    (entry, score, _), *_ = recommend(catalogue(audited), activities[0])
    explained = compare(catalogue(audited), activities[0], audited.activities.get(pk=entry.pk))
    assert explained.score == pytest.approx(score, abs=1e-5)

    unlearned = [each for each in verdicts_of(audited) if each.pair not in learned]
    quality = HeldOut(audited, activities, learned).measure_stored(catalogue(audited))
    assert 0 < len(quality.labels) == len(unlearned) < audited.verdicts.count()
    assert version.quality["good"] == quality.summary["good"]
    bundles = dict(zip(activities, labels_of(audited, activities, learned).bundles, strict=True))
    measured = {activity.pk: bundle for activity, bundle in bundles.items() if bundle}
    assert measured
    assert not any(measured.get(a, "a") == measured.get(b, "b") for a, b in learned)


def test_every_kind_of_judgement_teaches_and_a_few_change_nothing(
    instructor, trained, activities, monkeypatch
):
    monkeypatch.setattr("kcportal.evaluation.judgements._hash", lambda numbers: 1)
    total, distance, tallest, record, echo, guests, *_ = activities.values()
    give_verdict(instructor.user, total, echo, rating="wrong", better=distance)
    decide(total, tallest, "pin", instructor.user)
    decide(total, record, "block", instructor.user)
    reject(trained, instructor.user, Offer([echo.pk, guests.pk]))
    labels = [(each.other, each.label) for each in to_learn_from(trained)]
    expected = [(echo, 0), (distance, 1), (tallest, 1), (record, 0), (guests, 0)]
    assert labels == [(activity.pk, label) for activity, label in expected]
    assert train_now(trained).version.learned_from == []
    assert "taught" not in catalogue(trained).model.arrays
