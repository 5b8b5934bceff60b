"""The table of who may call what, from the files in routes/, and the routes that really exist."""

from importlib import import_module
from pathlib import Path
from uuid import UUID

from django.urls import URLResolver, converters, get_resolver, reverse

ROLES = ("admin", "analyst", "expert")
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")

TABLE = {
    name: methods
    for file in sorted(Path(__file__).with_name("routes").glob("*.py"))
    for name, methods in import_module(f"tests.access.routes.{file.stem}").ROUTES.items()
}


def all_routes(resolver=None, namespace="", places=None):
    """Each route's name, view and the converters of its path."""
    for entry in (resolver or get_resolver()).url_patterns:
        inner_places = (places or {}) | entry.pattern.converters
        if isinstance(entry, URLResolver):
            yield from all_routes(entry, namespace + (f"{entry.namespace}:" if entry.namespace else ""), inner_places)
        else:
            yield f"{namespace}{entry.name}", entry.callback, inner_places


def allowed_roles(entry):
    return set(ROLES) if entry in ("anyone", "signed-in") else set(entry.split())


def path_to_nothing(name, places):
    """For the checks of signing in, which come before any row is looked up."""
    examples = {converters.UUIDConverter: UUID(int=0), converters.IntConverter: 1}
    return reverse(name, kwargs={place: examples.get(type(kind), "none") for place, kind in places.items()})
