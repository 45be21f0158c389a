from importlib import import_module

from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "kcportal.training"

    def ready(self) -> None:
        import_module("kcportal.training.automatic")
