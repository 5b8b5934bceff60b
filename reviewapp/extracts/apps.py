from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ExtractsConfig(AppConfig):
    name = "reviewapp.extracts"

    def ready(self) -> None:
        autodiscover_modules("kind")
