from typing import Any

from django.apps import AppConfig
from django.core.management import call_command
from django.db.models.signals import post_migrate


def create_default_sites(**_: Any) -> None:
    from reviewapp.accounts.models import Site
    from scoring.oncology.sites import USUAL_SITES

    if not Site.objects.exists():
        Site.objects.bulk_create(
            Site(slug=slug, name=name, codes=sorted(codes)) for slug, (name, codes) in USUAL_SITES.items()
        )


def create_cache_table(using: str, **_: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)


class AccountsConfig(AppConfig):
    name = "reviewapp.accounts"

    def ready(self) -> None:
        import reviewapp.accounts.receivers  # noqa: F401

        post_migrate.connect(create_default_sites, sender=self)
        post_migrate.connect(create_cache_table, sender=self)
