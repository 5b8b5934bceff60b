from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ExtractsConfig(AppConfig):
    name = "reviewapp.extracts"

    def ready(self) -> None:
        import reviewapp.extracts.record_search  # noqa: F401

        autodiscover_modules("kind")
