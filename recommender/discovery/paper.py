"""The paper's four steps in order: attend, normalise, encode in context, cluster."""

import random
from collections.abc import Sequence
from functools import partial

import numpy as np

from recommender.discovery.clustering import cluster_centres
from recommender.discovery.loop import export, reproducibly
from recommender.discovery.sann import train_sann
from recommender.discovery.vae import LATENT_SIZE, train_vae
from recommender.kcs.owners import owners_of
from recommender.methods.paper import PaperModel
from recommender.model import Document, Progress, within
from recommender.patterns.subtrees import subtrees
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
    """Give each cluster an id, an IDF, and the KC that its subtrees go with."""
    ids = np.array([dimension(0, str(k)) for k in range(len(model.arrays["centres"]))], np.uint64)
    frequency = np.zeros(len(ids))
    programs = []
    for document in documents:
        found = model.assign(document)
        clusters = [cluster for cluster, _, _ in found]
        frequency[list(set(clusters))] += 1
        lines = np.array([pattern.node.span.first_line for _, pattern, _ in found])
        programs.append((ids[clusters], lines, document.tags))
    model.arrays["ids"] = ids
    model.store_owners(*owners_of(programs))
    # The paper's log(N / n) would leave a course of identical programs with no weight at all.
    model.arrays["idf"] = np.log((len(documents) + 1) / frequency.clip(1)).astype(np.float32)
