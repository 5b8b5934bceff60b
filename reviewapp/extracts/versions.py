"""A source's settings, in versions."""

from itertools import chain, filterfalse
from typing import Any

from reviewapp.accounts.models import Site
from reviewapp.extracts.importer import DROPPED, Values
from reviewapp.extracts.models import Source, SourceSettings


def current_sites() -> dict[str, list[str]]:
    return dict(Site.objects.values_list("slug", "codes"))


def last_settings(source: Source | None) -> SourceSettings | None:
    """The settings that the source's next file is read with: those of its newest extract.

    If a later extract dropped more and was deleted, its settings count, since they derive what replaces those columns.
    """
    newest = source.extracts.only("settings", "source").order_by("pk").last() if source else None
    if source is None or newest is None:
        return None
    dropped = {name for name, use in source.column_uses.items() if use == DROPPED}

    def keeps_dropped_column(settings: SourceSettings) -> bool:
        uses = source.kind.importer.column_uses(settings.values)
        return any(uses.get(name, DROPPED) != DROPPED for name in dropped)

    later = source.settings_versions.filter(version__gt=newest.settings.version).order_by("-version")
    return next(filterfalse(keeps_dropped_column, chain([newest.settings], later)), newest.settings)


def settings_version(
    source: Source, values: Values, sites: dict[str, list[str]], read_options: dict[str, Any]
) -> SourceSettings:
    """The newest version if it says the same, or else a new one. Call it with the source locked."""
    newest = source.settings_versions.order_by("version").last()
    if newest and (newest.values, newest.sites, newest.read_options) == (values, sites, read_options):
        return newest
    version = newest.version + 1 if newest else 1
    return source.settings_versions.create(version=version, values=values, sites=sites, read_options=read_options)
