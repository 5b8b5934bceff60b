from importlib import import_module

from django.apps import AppConfig


class FindingsConfig(AppConfig):
    name = "reviewapp.findings"

    def ready(self) -> None:
        import_module("reviewapp.findings.receivers")
