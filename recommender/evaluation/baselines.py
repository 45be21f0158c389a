"""The alternatives to the default ranker. Each gives a vector for every document."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice

import numpy as np
import torch
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, is_token_subtype
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import Tensor, nn

from recommender.discovery import paper
from recommender.discovery.code2vec import CODE_SIZE, Code2Vec
from recommender.discovery.loop import affordable_epochs, fit_with_early_stopping, reproducibly
from recommender.discovery.splitting import split_by_label
from recommender.kcs.vocabulary import Level, kc_of
from recommender.methods.paper import PaperModel
from recommender.model import Document, Progress, within
from recommender.patterns.path_contexts import path_contexts
from recommender.patterns.subtrees import subtrees
from recommender.patterns.wording import words
from recommender.vectors import Floats, Vector

_MOST_TOKENS = 20_000


def baselines(
    documents: Sequence[Document], seed: int, progress: Progress
) -> dict[str, Callable[[], list[Vector]]]:
    """The baselines by name. Each is computed when it is called, so that one can fail alone."""
    model = cache(lambda: paper.train(documents, seed, within(progress, 0, 0.7)))
    weighted = cache(lambda: [model().vector(document) for document in documents])
    return {
        "The paper's method": weighted,
        "The paper's, without IDF": lambda: [
            (v * (1 / v.weights)).scaled_to(1) for v in weighted()
        ],
        "SANN embeddings": lambda: [_sann(model(), document) for document in documents],
        "code2vec": lambda: _code2vec(documents, seed, within(progress, 0.7, 0.95)),
        "Ontology concepts": lambda: tf_idf([_concepts(document) for document in documents]),
        "Token TF-IDF": lambda: token_tf_idf(documents),
    }


def token_tf_idf(documents: Sequence[Document]) -> list[Vector]:
    """Text search over all that the portal's ranker sees."""
    return tf_idf([_tokens(document) for document in documents])


def _concepts(document: Document) -> list[str]:
    """List a program's KCs without the plans, which an ontology of a language does not have."""
    return [key for key in document.tags if kc_of(key).level is not Level.PLAN]


def _dense(values: Floats) -> Vector:
    return Vector(np.arange(len(values), dtype=np.uint64), values).scaled_to(1)


def _sann(model: PaperModel, document: Document) -> Vector:
    if not (patterns := subtrees(document.tree)):
        return Vector.of({})
    embedded, attention = model.attend(model.vocabulary.index(patterns))
    return _dense(attention @ embedded)


def _code2vec(documents: Sequence[Document], seed: int, progress: Progress) -> list[Vector]:
    """The vectors of code2vec, trained to tell topics as SANN is."""
    programs = [path_contexts(document.tree, names=True) for document in documents]
    labelled = [at for at, document in enumerate(documents) if document.topic]
    classes = {t: at for at, t in enumerate(dict.fromkeys(each.topic for each in documents))}
    with reproducibly(seed):
        encoder = Code2Vec()
        classify = nn.Linear(CODE_SIZE, len(classes))

        def loss(batch: Sequence[int]) -> Tensor:
            truth = torch.tensor([classes[documents[at].topic] for at in batch])
            vectors, _ = encoder([programs[at] for at in batch])
            return nn.functional.cross_entropy(classify(vectors), truth)

        if labelled:
            parts = split_by_label([documents[at].topic for at in labelled], seed)
            fit_with_early_stopping(
                nn.ModuleList([encoder, classify]),
                loss,
                *([labelled[at] for at in part] for part in parts),
                epochs=affordable_epochs(60, len(labelled), 20_000),
                patience=10,
                learning_rate=0.005,
                on_epoch=lambda done: progress("Training code2vec", done),
            )
        with torch.no_grad():
            return [_dense(encoder([program])[0][0].numpy()) for program in programs]


def _tokens(document: Document) -> list[str]:
    tokens = get_lexer_by_name(document.language).get_tokens(document.code or document.starter)
    code = (text for kind, text in tokens if not is_token_subtype(kind, Comment))
    found = list(islice((token for text in code for token in text.split()), _MOST_TOKENS))
    topic = [f"topic {document.topic}"] if document.topic else []
    return found + words(document.title) + words(document.statement) + topic


def tf_idf(bags: list[list[str]]) -> list[Vector]:
    if not any(bags):
        return [Vector.of({}) for _ in bags]
    rows = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(bags)
    return [Vector.summed(row.indices.astype(np.uint64), row.data) for row in rows]
