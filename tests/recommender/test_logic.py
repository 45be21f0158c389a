from dataclasses import replace

import pytest

from recommender.candidates import Field
from recommender.explanation import heart_of, shared_weight, split_by_evidence
from recommender.methods import train
from recommender.model import Document
from recommender.patterns.table import pattern_of_kc
from recommender.second_stage import Seat
from tests.programs import DOCUMENTS, FACTORIAL, RECORD, TALLEST, TOTAL, course_with_a_plan

READER = (
    "def read(path):\n    with open(path) as f:\n        return [int(x) for x in f if x.strip()]\n"
)


@pytest.fixture(scope="module")
def model():
    return train(DOCUMENTS)


def score(model, one, other):
    return model.vector(one).dot(model.vector(other))


def test_logic_outweighs_story(model):
    tallest = DOCUMENTS[2]
    same_story = replace(tallest, code=TOTAL.replace("total", "tallest").replace("price", "height"))
    assert score(model, tallest, Document(RECORD)) > score(model, tallest, same_story)


def test_other_evidence_weighs_a_quarter_at_most(model):
    for document in DOCUMENTS:
        parts = split_by_evidence(*[model.encode(document)] * 2)
        assert 0.7 < sum(parts.values()) <= 1 + 1e-6
        assert 0 < sum(parts.values()) - parts["OTHER"] <= 0.25 + 1e-6


def test_an_activity_without_a_topic_borrows_the_likely_one(model):
    loose = model.encode(Document(TALLEST))

    def topic_evidence(other):
        return split_by_evidence(loose, model.encode(other))["TOPIC"]

    assert topic_evidence(DOCUMENTS[0]) > 10 * topic_evidence(DOCUMENTS[4])


def weight_by_line(model, code):
    return shared_weight(*[model.encode(Document(code))] * 2)


def test_a_print_counts_for_little(model):
    weights = weight_by_line(model, TOTAL)
    assert weights[4] < 0.4 * weights[3]


def test_a_pattern_counts_for_less_in_driver_code(model):
    weights = weight_by_line(model, "def f(a):\n    b = a[1:]\nb = a[1:]")
    assert weights[3] < 0.9 * weights[2]


def test_ignoring_a_kc_gives_its_weight_to_the_others(model):
    vector = model.vector(DOCUMENTS[0])
    ignoring = model.ignoring(vector, ["TOTAL"])

    assert pattern_of_kc("TOTAL") in set(vector.ids) - set(ignoring.ids)
    assert len(ignoring.ids) < len(vector.ids) - 3
    assert ignoring.length == pytest.approx(vector.length)


def test_shared_starter_code_and_a_harness_decide_nothing():
    harness = "def check(f):\n    doctest.run_docstring_examples(f, globals())\ncheck(read)\n"
    given = [Document(READER + each.code, starter=READER) for each in DOCUMENTS[:3]]
    model = train([*given, *DOCUMENTS[3:]])
    plain = model.vector(Document(FACTORIAL))
    for extra in (READER, harness):
        assert model.vector(Document(extra + FACTORIAL)).to_bytes() == plain.to_bytes()


def test_two_list_literals_are_no_strong_match(model):
    assert score(model, Document("a = [1, 2]"), Document("b = [3, 4]")) < 0.5


def test_a_challenge_without_a_solution_is_matched_through_the_kcs_that_its_words_go_with(model):
    unsolved = Document("", statement="Find the tallest height.")
    closest = max(DOCUMENTS, key=lambda each: score(model, unsolved, each))
    assert closest.code == TALLEST
    assert pattern_of_kc("BEST") in model.vector(unsolved).ids


def test_neighbours_are_chosen_within_the_language(model):
    documents = [Document(code) for code in [TOTAL] * 40 + [TALLEST]]
    vectors, _, cues = zip(*map(model.profile, documents), strict=True)
    field = Field(vectors, cues, [Seat(False, True, -1, 0, 0, n) for n in range(41)])
    graph = field.graph(["c"] * 39 + ["python"] * 2, model.weights)
    assert graph[[39]].indices.tolist() == [40]


def test_the_function_that_holds_a_rail(model):
    code = "def a():\n" + "    print(1)\n" * 30 + "def b(n):\n    print(n, n % 2 == 0)"
    assert heart_of(model.encode(Document(code)), {33: 1}) == range(32, 34)


def test_several_processes_train_the_same_model_as_one(monkeypatch):
    def vectors():
        documents = [Document(code) for code in course_with_a_plan()]
        model = train(documents)
        return [model.vector(document).to_bytes() for document in documents]

    monkeypatch.setattr("recommender.discovery.logic._PROGRAMS_FOR_OWNERS", 10)
    alone = vectors()
    monkeypatch.setattr("recommender.extraction._WORTH_PROCESSES", 1)
    assert vectors() == alone


def test_a_name_that_only_contains_that_of_a_harness_is_none(model):
    def program(name):
        return Document(f"def run({name}):\n    return {name} * run({name} - 1)\nprint(1)\n")

    assert score(model, program("numTestCases"), program("count")) > 0.8
