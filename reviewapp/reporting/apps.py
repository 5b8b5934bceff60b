from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

from reviewapp.reporting.installing import attach_views, detach_views


class ReportingConfig(AppConfig):
    name = "reviewapp.reporting"

    def ready(self) -> None:
        pre_migrate.connect(detach_views, sender=self)
        post_migrate.connect(attach_views, sender=self)
