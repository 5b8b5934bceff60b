"""Which migrations a database has, and the tables that follow from them."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from scoring.messages import InputError

Migration = tuple[str, str]

TRANSIENT_MODELS = {"sessions.session", "jobs.worker"}
"""Rows that mean nothing after a restore."""


def applied_migrations() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def refuse_newer(migrations: Collection[Migration]) -> None:
    if set(migrations) - MigrationLoader(None).graph.nodes.keys():
        raise InputError("This data was stored by a newer version of Plausibly. Install that version, or a later one.")


def migrate_to(migrations: Collection[Migration]) -> None:
    """Apply these migrations, and no later ones."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    in_order = dict.fromkeys(step for leaf in graph.leaf_nodes() for step in graph.forwards_plan(leaf))
    wanted = [step for step in in_order if step in migrations and step not in executor.loader.applied_migrations]
    executor.migrate(wanted, plan=[(graph.nodes[step], False) for step in wanted])


def models_at(migrations: Collection[Migration]) -> list[type[Model]]:
    """The models as they were then, so that a backup is independent of the version that writes or reads it."""
    state = MigrationLoader(None).project_state(list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return [
        model
        for model in models
        if model._meta.can_migrate(connection) and model._meta.label_lower not in TRANSIENT_MODELS
    ]
