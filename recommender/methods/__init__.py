"""The ways to turn programs into knowledge vectors, by name."""

from collections.abc import Sequence
from importlib import import_module

from recommender.methods.logic import LogicModel
from recommender.methods.paper import PaperModel
from recommender.model import Document, Model, Progress, no_progress

# Each is trained by `train` in the module of the same name under `recommender.discovery`.
METHODS: dict[str, type[Model]] = {"logic": LogicModel, "paper": PaperModel}
DEFAULT_METHOD = "logic"


def train(
    documents: Sequence[Document],
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Model:
    """Train a model.

    The same documents, method and seed give the same model. Only this call loads torch.
    """
    trainer = import_module(f"recommender.discovery.{method}")
    model: Model = trainer.train(documents, seed, progress)
    return model
