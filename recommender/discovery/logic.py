"""Training the default model: count, weigh, attend, discover KCs, and calibrate."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from recommender.cues import Lexicon
from recommender.discovery.attention import Sample, learn_attention
from recommender.discovery.loop import reproducibly
from recommender.extraction import find_features
from recommender.kcs.discovering import discover
from recommender.kcs.owners import owners_of
from recommender.methods.logic import LogicModel
from recommender.model import Document, Progress, within
from recommender.patterns.scaffolding import shared_code
from recommender.ranking import Index
from recommender.settings import Settings
from recommender.vectors import Floats, Vector, patterns_of

# Limits on the work, which a small course never meets.
_PROGRAMS_SAMPLED = 1_000
_PROGRAMS_FOR_OWNERS = 400
_PATTERNS_PER_SAMPLE = 200
_PROGRAMS_PER_TOPIC = 100
_PATTERNS_PER_TOPIC = 3_000
_PROGRAMS_TO_CALIBRATE = 200


def train(
    documents: Sequence[Document], seed: int, progress: Progress, recipe: Settings | None = None
) -> LogicModel:
    recipe = recipe or Settings()
    rng = random.Random(seed)
    solved = [document for document in documents if document.code]
    sample = rng.sample(solved, min(len(solved), _PROGRAMS_SAMPLED))
    find_features(documents, sample[:_PROGRAMS_FOR_OWNERS], within(progress, 0, 0.6))
    shared = shared_code(document.features.pieces for document in solved)
    model = LogicModel({}, {"recipe": asdict(recipe), "shared_code": shared, "unseen": {}})

    with reproducibly(seed):
        _weigh_patterns(model, solved, within(progress, 0.6, 0.8))
    words = Index([model.count_words(document) for document in documents])
    rarity = _rarity(model, "words", words, 1, recipe.weight_of_a_single_word)
    model.store("words", Vector(words.dimensions, rarity))

    progress("Discovering this course's own KCs", 0.8)
    logic = [model.logic_of(document) for document in sample]
    # Programs with just the same KCs count once: drafts of one listing are no recurring idea.
    distinct = {(*d.features.kc_shares, *d.features.uncovered): d for d in solved}
    model.settings["discovered"] = discover(each.features.uncovered for each in distinct.values())
    tables = ((each.features.patterns, each.tags) for each in sample[:_PROGRAMS_FOR_OWNERS])
    model.store_owners(*owners_of((table.ids, table.lines, tags) for table, tags in tables))

    progress("Weighing wording and topics", 0.9)
    model.store_list("sample.logic", [each.strongest(_PATTERNS_PER_SAMPLE) for each in logic])
    model.store_list("sample.wording", [model.wording_of(document) for document in sample])
    model.settings["sample_topics"] = [document.topic for document in sample]
    likeness = [model.nearby_likeness(each) for each in logic[:_PROGRAMS_TO_CALIBRATE]]
    model.settings["usual_likeness"] = float(np.quantile(likeness or [1], 0.25))
    _store_topic_centres(model, solved, rng)
    topic_share = recipe.topic_share if len(model.settings["topics"]) > 1 else 0
    model.settings["topic_share"] = topic_share
    model.settings["wording_share"] = recipe.wording_share + recipe.topic_share - topic_share
    terms = [document.features.terms for document in documents]
    model.store_lexicon(Lexicon.of(terms, [document.features.kc_shares for document in solved]))
    model.settings["introduced"] = _introduced_by_topic(solved)
    return model


def _introduced_by_topic(solved: Sequence[Document]) -> dict[str, list[str]]:
    """The KCs that each topic of a book is the first to show."""
    first_topics: dict[str, str] = {}
    for document in sorted(solved, key=lambda document: document.place):
        if document.place and document.topic:
            for key in document.features.kc_shares:
                first_topics.setdefault(key, document.topic)
    introduced = defaultdict(list)
    for key, topic in first_topics.items():
        introduced[topic].append(key)
    return dict(introduced)


def _weigh_patterns(model: LogicModel, documents: Sequence[Document], progress: Progress) -> None:
    counts = [model.count_patterns(document) for document in documents]
    index = Index([Vector.summed(each.ids, each.weights) for each in counts])
    recipe = model.recipe
    rarity = _rarity(
        model, "patterns", index, recipe.rarity_power, recipe.weight_of_a_single_pattern
    )
    samples = []
    for each in counts:
        columns = np.searchsorted(index.dimensions, patterns_of(each.ids))
        samples.append(Sample(columns, each.contexts, each.weights * rarity[columns]))
    topics = [document.topic for document in documents]
    on_step = partial(progress, "Learning which patterns matter")
    by_pattern, by_context = learn_attention(samples, topics, len(rarity), recipe, on_step)
    model.store("patterns", Vector(index.dimensions, rarity * by_pattern))
    model.arrays["context_attention"] = by_context


def _rarity(
    model: LogicModel, table: str, index: Index, power: float, of_a_single: float
) -> Floats:
    """Smoothed IDF for each of the index's dimensions. The model notes that of an unseen one."""
    frequencies = np.append(index.frequencies, 1)
    idf = (1 + np.log((len(index) + 2) / (frequencies + 1))) ** power
    idf[frequencies == 1] *= of_a_single
    model.settings["unseen"][table] = float(idf[-1])
    weights: Floats = idf[:-1].astype(np.float32)
    return weights


def _store_topic_centres(model: LogicModel, solved: Sequence[Document], rng: random.Random) -> None:
    members = defaultdict(list)
    for document in solved:
        if document.topic:
            members[document.topic].append(document)
    centres = []
    for group in members.values():
        chosen = rng.sample(group, min(len(group), _PROGRAMS_PER_TOPIC))
        whole = Vector.joined([model.logic_of(each) + model.wording_of(each) for each in chosen])
        centre = Vector.summed(patterns_of(whole.ids), whole.weights)
        centres.append(centre.strongest(_PATTERNS_PER_TOPIC).scaled_to(1))
    model.settings["topics"] = list(members)
    model.store_list("centres", centres)
