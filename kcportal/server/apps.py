from importlib import import_module

from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "kcportal.server"

    def ready(self) -> None:
        import_module("kcportal.server.safety_copies")
