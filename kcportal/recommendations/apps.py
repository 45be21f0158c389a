from importlib import import_module

from django.apps import AppConfig


class RecommendationsConfig(AppConfig):
    name = "kcportal.recommendations"

    def ready(self) -> None:
        import_module("kcportal.recommendations.jobs")
