"""The paper's four steps in order: attend, normalise, encode in context, cluster."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from recommender.discovery.clustering import cluster_centres
from recommender.discovery.loop import export, reproducibly
from recommender.discovery.sann import train_sann
from recommender.discovery.vae import LATENT_SIZE, train_vae
from recommender.methods.paper import PaperModel
from recommender.model import Document, Progress, within
from recommender.patterns.skills import GROUPS, Skill
from recommender.patterns.subtrees import Pattern, subtrees
from recommender.patterns.vocabulary import Vocabulary
from recommender.vectors import dimension

# The networks and the clusters settle long before this; the IDF still counts every program.
_MAX_TRAINING_PROGRAMS = 2_000


def train(documents: Sequence[Document], seed: int, progress: Progress) -> PaperModel:
    progress("Reading the programs", 0)
    chosen = list(documents)
    if len(chosen) > _MAX_TRAINING_PROGRAMS:
        chosen = random.Random(seed).sample(chosen, _MAX_TRAINING_PROGRAMS)
    programs = [subtrees(document.tree) for document in chosen]
    vocabulary = Vocabulary.of(programs)
    model = PaperModel({}, {"tokens": vocabulary.tokens, "shapes": vocabulary.shapes})

    with reproducibly(seed):
        indexed = [vocabulary.index(patterns) for patterns in programs]
        topics = [document.topic for document in chosen]
        on_epoch = partial(within(progress, 0.1, 0.4), "Learning which patterns matter")
        sann = train_sann(indexed, topics, vocabulary.sizes, seed, on_epoch)
        model.arrays.update(export(sann, "sann."))

        retained = [model.retain(patterns) for patterns in programs if patterns]
        samples = [(kept.embedded, kept.attention) for kept in retained]
        on_epoch = partial(within(progress, 0.4, 0.7), "Encoding patterns in context")
        model.arrays.update(export(train_vae(samples, seed, on_epoch), "vae."))

        nothing = np.zeros((0, LATENT_SIZE), np.float32)
        points = np.concatenate([nothing, *(model.latent(kept.embedded) for kept in retained)])
        on_step = partial(within(progress, 0.7, 0.9), "Grouping patterns into KCs")
        model.arrays["centres"] = cluster_centres(points, seed, on_step)

        progress("Weighing the KCs", 0.9)
        _name_and_weigh(model, documents)
    return model


def _name_and_weigh(model: PaperModel, documents: Sequence[Document]) -> None:
    """Give each cluster a skill and an IDF.

    A cluster joins the skill that most of its subtrees show.
    """
    votes: list[Counter[Skill]] = [Counter() for _ in model.arrays["centres"]]
    frequency = np.zeros(len(votes))
    for document in documents:
        found: list[tuple[int, Pattern, float]] = model.assign(document)
        frequency[list({cluster for cluster, _, _ in found})] += 1
        for cluster, pattern, _ in found:
            votes[cluster][pattern.skill] += 1
    skills = [max(vote, key=vote.__getitem__, default=Skill.OTHER) for vote in votes]
    ids = [dimension(GROUPS.index(skill.name), str(k)) for k, skill in enumerate(skills)]
    model.arrays["ids"] = np.array(ids, np.uint64)
    # The paper's log(N / n) would leave a course of identical programs with no weight at all.
    model.arrays["idf"] = np.log((len(documents) + 1) / frequency.clip(1)).astype(np.float32)
