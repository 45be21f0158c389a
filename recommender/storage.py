"""Models as safetensors and JSON, so that loading one can never run code."""

from hashlib import sha256
from typing import Any

import safetensors.numpy

from recommender.methods import METHODS
from recommender.model import Model

# Raise this when a stored model would give other vectors than it did, as with changed patterns.
FORMAT_VERSION = 1


class UnusableModel(Exception):
    """A stored model is damaged, or in a format that this release does not know."""


def dump(model: Model) -> tuple[bytes, dict[str, Any]]:
    tensors = safetensors.numpy.save({name: a.copy() for name, a in model.arrays.items()})
    method = next(name for name, kind in METHODS.items() if type(model) is kind)
    return tensors, {
        "format": FORMAT_VERSION,
        "method": method,
        "sha256": sha256(tensors).hexdigest(),
        "settings": model.settings,
    }


def load(tensors: bytes, manifest: dict[str, Any]) -> Model:
    if manifest.get("format") != FORMAT_VERSION or manifest.get("method") not in METHODS:
        raise UnusableModel(f"its format ({manifest.get('format')}) is unknown to this release")
    if sha256(tensors).hexdigest() != manifest.get("sha256"):
        raise UnusableModel("its stored weights are truncated or damaged")
    return METHODS[manifest["method"]](safetensors.numpy.load(tensors), manifest["settings"])
