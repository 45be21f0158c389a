"""Training the default model: count, weigh, attend, and see how far the story can be trusted."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from recommender.discovery.attention import learn_attention
from recommender.discovery.loop import reproducibly
from recommender.methods.logic import GROUPS, LogicModel, Recipe
from recommender.model import Document, Progress, within
from recommender.ranking import Index, best
from recommender.vectors import Floats, Vector

MAX_OTHER_EVIDENCE = 0.25
_MAX_STORY_SHARE = 0.2
_MIN_STORY_SHARE = 0.1
_PATTERNS_PER_TOPIC = 3_000
_STORY_SAMPLE = 200


def train(
    documents: Sequence[Document], seed: int, progress: Progress, recipe: Recipe | None = None
) -> LogicModel:
    recipe = recipe or Recipe()
    unseen = float(_rarity(np.ones(1), len(documents))[0])
    model = LogicModel({}, {"groups": GROUPS, "recipe": asdict(recipe), "unseen": unseen})
    patterns, words = [], []
    for done, document in enumerate(documents):
        progress("Finding the patterns", 0.7 * done / len(documents))
        patterns.append(model.count_patterns(document)[0].by_pattern)
        words.append(model.count_words(document).by_pattern)
    topics = [document.topic for document in documents]

    index = Index(patterns)
    weights = _rarity(index.frequencies, len(documents))
    with reproducibly(seed):
        if recipe.attention:
            on_step = partial(within(progress, 0.7, 0.9), "Learning which patterns matter")
            weights *= learn_attention(index.rows.multiply(weights).tocsr(), topics, on_step)
    model.store("patterns", Vector(index.dimensions, weights))
    index = Index(words)
    model.store("words", Vector(index.dimensions, _rarity(index.frequencies, len(documents))))

    progress("Weighing names, wording and topics", 0.9)
    logic = [model.weigh(counts, "patterns") for counts in patterns]
    trust = _agreement(Index(logic), Index([model.weigh(c, "words") for c in words]), seed)
    story = _MIN_STORY_SHARE + trust * (_MAX_STORY_SHARE - _MIN_STORY_SHARE)
    _store_topic_centres(model, logic, topics)
    has_topics = recipe.topics and len(model.settings["topics"]) > 1
    model.settings["story_share"] = story * recipe.story
    model.settings["topic_share"] = (MAX_OTHER_EVIDENCE - story) * has_topics
    return model


def _rarity(frequencies: Floats, programs: int) -> Floats:
    """Smoothed IDF, halved for what only one program has: that says little about any other."""
    idf = 1 + np.log((programs + 1) / (frequencies + 1))
    return np.where(frequencies > 1, idf, idf / 2).astype(np.float32)


def _agreement(logic: Index, story: Index, seed: int) -> float:
    """How often the program with the closest story is among the five with the closest logic."""
    rows = random.Random(seed).sample(range(len(logic)), min(len(logic), _STORY_SAMPLE))
    hits = 0
    for row in rows:
        others = np.arange(len(logic)) != row
        by_logic = best(logic.scores_of(row), others, 5)
        hits += not set(best(story.scores_of(row), others, 1)).isdisjoint(by_logic)
    return hits / max(len(rows), 1)


def _store_topic_centres(
    model: LogicModel, vectors: Sequence[Vector], topics: Sequence[str | None]
) -> None:
    members = defaultdict(list)
    for vector, topic in zip(vectors, topics, strict=True):
        if topic:
            members[topic].append(vector)
    model.settings["topics"] = list(members)
    for at, group in enumerate(members.values()):
        ids, weights = zip(*((vector.ids, vector.weights) for vector in group), strict=True)
        centre = Vector.summed(np.concatenate(ids), np.concatenate(weights))
        kept = np.sort(np.argsort(-centre.weights, kind="stable")[:_PATTERNS_PER_TOPIC])
        model.store(f"topic{at}", Vector(centre.ids[kept], centre.weights[kept]).scaled_to(1))
