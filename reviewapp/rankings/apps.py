from importlib import import_module

from django.apps import AppConfig


class RankingsConfig(AppConfig):
    name = "reviewapp.rankings"

    def ready(self) -> None:
        import_module("reviewapp.rankings.receivers")
