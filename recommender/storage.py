"""Models as safetensors and JSON, so that loading one can never run code."""

from hashlib import sha256
from typing import Any

import safetensors.numpy

from recommender.extractor import model_version
from recommender.methods import METHODS
from recommender.model import Model


class UnusableModel(Exception):
    """A stored model is damaged, or was made by another extractor."""


def dump(model: Model) -> tuple[bytes, dict[str, Any]]:
    tensors = safetensors.numpy.save({name: a.copy() for name, a in model.arrays.items()})
    method = next(name for name, kind in METHODS.items() if type(model) is kind)
    return tensors, {
        "extractor": model_version(),
        "method": method,
        "sha256": sha256(tensors).hexdigest(),
        "settings": model.settings,
    }


def load(tensors: bytes, manifest: dict[str, Any]) -> Model:
    if manifest.get("extractor") != model_version():
        raise UnusableModel("it was made by another release")
    if sha256(tensors).hexdigest() != manifest.get("sha256"):
        raise UnusableModel("its stored weights are truncated or damaged")
    return METHODS[manifest["method"]](safetensors.numpy.load(tensors), manifest["settings"])
