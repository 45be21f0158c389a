"""Each built-in KC's examples are its tests."""

import pytest

from recommender.kcs.tagging import tags_of
from recommender.kcs.vocabulary import ancestors_of, vocabulary
from recommender.syntax import parse


def shown_in(examples, key):
    pairs = ((code, language) for language, codes in examples.items() for code in codes)
    return {code: key in tags_of(parse(code, language)) for code, language in pairs}


@pytest.mark.parametrize("key", vocabulary())
def test_a_kc_is_found_in_its_examples_and_not_in_its_counterexamples(key):
    kc = vocabulary()[key]
    shown, lacking = shown_in(kc.shows, key), shown_in(kc.lacks, key)

    assert shown
    assert lacking
    assert [code for code in shown if not shown[code]] == []
    assert [code for code in lacking if lacking[code]] == []


def test_the_vocabulary_is_whole():
    kcs = vocabulary().values()
    parents = {ancestor for kc in kcs for ancestor in ancestors_of(kc.key)}

    assert len({kc.name for kc in kcs}) == len(kcs)
    assert {key for kc in kcs for key in kc.needs} | parents <= vocabulary().keys()
    assert [kc.key for kc in kcs if not (kc.rule or kc.key in parents)] == []
    assert [kc.key for kc in kcs if not (kc.words and kc.sentence.endswith("."))] == []
