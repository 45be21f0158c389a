"""Storing, loading and switching model versions."""

from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal

from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.recommendations.models import ModelFile, ModelVersion
from recommender import storage
from recommender.model import Model

# The active model of `course` is outdated or damaged. Whoever waits for a new one sends `watch`.
model_unusable = Signal()


class NoModel(Refused):
    """The course has no model that can be used."""


def active_version(course: Course) -> ModelVersion | None:
    return course.versions.filter(is_active=True).first()


def active_settings(course: Course, name: str) -> Any:
    """A setting of the active model, read without the model so that it outlives its extractor."""
    files = ModelFile.objects.filter(version__course=course, version__is_active=True)
    return files.values_list(f"manifest__settings__{name}", flat=True).first()


def require_version(course: Course) -> ModelVersion:
    if not (version := active_version(course)):
        raise NoModel("This course has not been trained yet.")
    return version


def model_of(version: ModelVersion) -> Model:
    try:
        return _load(version.pk, version.created_at)
    except storage.UnusableModel as error:
        reason = f"Model {version} cannot be used: {error}."
        if version.is_active:
            model_unusable.send(ModelVersion, course=version.course)
            reason += " A new one is trained by itself, and nothing that you made is touched."
        raise NoModel(reason) from error


def is_usable(version: ModelVersion) -> bool:
    """Whether the stored model loads. This asks the database, and not what was loaded before."""
    try:
        _load.__wrapped__(version.pk, version.created_at)
    except storage.UnusableModel:
        return False
    return True


@lru_cache(maxsize=16)
def _load(pk: int, created_at: object) -> Model:
    """Load a model.

    The time is part of the key because a restored database hands out the same numbers.
    """
    file = ModelFile.objects.get(version=pk)
    return storage.load(bytes(file.tensors), file.manifest)


def stage_version(area: Course, model: Model, **facts: Any) -> ModelVersion:
    """Store a model in a staging area, from which `add_version` takes it."""
    tensors, manifest = storage.dump(model)
    version = area.versions.create(
        number=0, method=manifest["method"], extractor=manifest["extractor"], **facts
    )
    ModelFile.objects.create(version=version, tensors=tensors, manifest=manifest)
    return version


def add_version(course: Course, version: ModelVersion) -> None:
    """Give a staged version the course's next number. Call this with the course locked."""
    course.versions.update(is_held=False)
    version.number = course.versions.aggregate(last=Max("number", default=0))["last"] + 1
    version.course = course
    version.save()


@transaction.atomic
def activate(version: ModelVersion) -> None:
    version.course.lock()
    version.course.versions.update(is_active=False, is_held=False, is_rollback=False)
    version.is_active = True
    version.save(update_fields=["is_active"])
