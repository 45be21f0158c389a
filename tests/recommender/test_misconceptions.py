"""Each misconception's examples are its tests. A pair is an attempt and its repair."""

import pytest

from recommender.kcs.vocabulary import vocabulary
from recommender.learning.submissions import Submission
from recommender.mistakes.examiner import Examiner
from recommender.mistakes.misconceptions import misconceptions


def found_in(examples):
    found = []
    for language, programs in examples.items():
        for program in programs:
            codes = [program] if isinstance(program, str) else program
            attempt, *repair = (Submission(code, language) for code in codes)
            assert not attempt.error_line
            found.append(Examiner(repair).mistake_in(attempt, *repair).key)
    return found


@pytest.mark.parametrize("key", misconceptions())
def test_a_misconception_is_named_in_its_examples_and_not_in_its_counterexamples(key):
    misconception = misconceptions()[key]
    assert set(found_in(misconception.shows)) == {key}
    assert key not in found_in(misconception.lacks)
    assert misconception.lacks or not misconception.rule


def test_each_lesson_has_a_name_of_its_own_a_sentence_and_a_kc():
    lessons = [each for each in misconceptions().values() if each.is_a_lesson]
    assert len({each.name for each in lessons}) == len(lessons) >= 50
    assert [each.key for each in lessons if each.kc not in vocabulary()] == []
    assert [each.key for each in lessons if each.sentence[-1] not in ".?"] == []
