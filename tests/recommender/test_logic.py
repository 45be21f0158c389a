from dataclasses import replace

import pytest

from recommender.explanation import explain, rails
from recommender.methods import train
from recommender.model import Document
from recommender.patterns.skills import Evidence
from tests.programs import DOCUMENTS, RECORD, TALLEST, TOTAL


@pytest.fixture(scope="module")
def model():
    return train(DOCUMENTS)


def score(model, one, other):
    return model.encode(one).vector.dot(model.encode(other).vector)


def test_logic_outweighs_story(model):
    tallest = DOCUMENTS[2]
    same_story = replace(tallest, code=TOTAL.replace("total", "tallest").replace("price", "height"))
    assert score(model, tallest, Document(RECORD)) > score(model, tallest, same_story)


def test_other_evidence_weighs_a_quarter_at_most(model):
    for document in DOCUMENTS:
        parts = explain(model.groups, *[model.encode(document)] * 2)
        assert sum(part.amount for part in parts) == pytest.approx(1)
        assert 0 < sum(p.amount for p in parts if p.group in Evidence.__members__) <= 0.25 + 1e-6


def test_an_activity_without_a_topic_borrows_the_likely_one(model):
    loose = model.encode(Document(TALLEST))

    def topic_evidence(other):
        parts = explain(model.groups, loose, model.encode(other))
        return sum(part.amount for part in parts if part.group == "TOPIC")

    assert topic_evidence(DOCUMENTS[0]) > 10 * topic_evidence(DOCUMENTS[4])


def test_a_print_is_faint_unless_it_is_the_point(model):
    output = model.groups.index("OUTPUT")
    assert rails(model.encode(Document(TOTAL)))[output][4] < 0.4
    assert rails(model.encode(Document("print('Hello')")))[output] == {1: 1}


def test_ignoring_a_skill_gives_its_weight_to_the_others(model):
    vector = model.encode(DOCUMENTS[0]).vector
    shares = model.ignoring({"TOTAL"}, vector).shares(len(model.groups))
    assert shares[model.groups.index("TOTAL")] == 0
    assert shares.sum() == pytest.approx(1)
