"""What every method promises."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import storage
from recommender.explanation import split_by_kc
from recommender.methods import METHODS, train
from recommender.model import Document
from recommender.syntax import LANGUAGES
from tests.programs import DOCUMENTS, TALLEST, TOTAL
from tests.recommender.strategies import soup


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return request.param


@pytest.fixture(scope="module")
def model(method):
    return train(DOCUMENTS, method, seed=1)


def test_no_example_is_closer_to_a_challenge_than_its_own(model):
    vectors = [model.encode(document).vector for document in DOCUMENTS]
    scores = np.array([[c.dot(e) for e in vectors[::2]] for c in vectors[1::2]])
    assert scores.diagonal().tolist() == scores.max(axis=1).tolist()
    assert scores.diagonal().mean() > 2 * scores.mean()


def test_the_same_seed_gives_the_same_model(model, method):
    assert storage.dump(train(DOCUMENTS, method, seed=1)) == storage.dump(model)


def test_a_stored_model_gives_the_same_vectors(model):
    loaded = storage.load(*storage.dump(model))
    for document in DOCUMENTS:
        assert loaded.encode(document).vector.to_bytes() == model.encode(document).vector.to_bytes()


def test_a_damaged_or_unknown_model_is_refused(model):
    tensors, manifest = storage.dump(model)
    with pytest.raises(storage.UnusableModel, match="truncated"):
        storage.load(tensors[:-1], manifest)
    with pytest.raises(storage.UnusableModel, match="another release"):
        storage.load(tensors, {**manifest, "extractor": "0"})


@given(code=soup, language=st.sampled_from(list(LANGUAGES)), other=st.sampled_from(DOCUMENTS))
def test_contributions_add_up_to_a_score_between_0_and_1(model, code, language, other):
    left, right = model.encode(Document(code, language)), model.encode(other)
    score = left.vector.dot(right.vector)
    assert 0 <= score <= 1 + 1e-5
    lines = {"TOTAL": ([1, 2], [2, 3]), "OUTPUT": ([2, 3, 4], [1, 4])}
    assert sum(split_by_kc(left, right, lines).values()) == pytest.approx(score, abs=1e-6)


@pytest.mark.parametrize(
    "documents",
    [
        [Document(TOTAL, topic="a"), Document(TALLEST, topic="b")],
        [Document(TOTAL, topic="a"), Document(TALLEST, topic="a")],
        [Document(TOTAL)] * 5,
        [Document(TOTAL), Document("# nothing"), Document("pass")],
    ],
    ids=["two activities", "one topic", "identical programs", "no pattern"],
)
def test_a_degenerate_course_can_be_trained(method, documents):
    model = train(documents, method)
    assert all(np.isfinite(model.encode(each).vector.weights).all() for each in documents)
    assert model.encode(documents[0]).vector.length > 0.8


def test_a_course_with_no_pattern_at_all_matches_nothing(method):
    model = train([Document("# one"), Document("# two")], method)
    assert model.encode(Document("# three")).marks == []
