"""Takes the views off their tables while migrations run, since neither database lets a table under a view change."""

from hashlib import sha256
from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from reviewapp.reporting.queries import view_queries

_REFUSAL = """
    CREATE OR REPLACE FUNCTION reporting_refusal() RETURNS boolean LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'Plausibly is being upgraded. Try again when that has finished.'; END $$
"""
"""An empty view would tell a reporting tool that there are no findings."""


def detach_views(plan: list[Any], **_: Any) -> None:
    if not plan:
        return
    existing = view_queries(connection.vendor).keys() & connection.introspection.table_names(include_views=True)
    for name in existing:
        if connection.vendor == "sqlite":
            _execute(f"DROP VIEW {name}")
        else:
            # Dropping it would lose its grants, and the views that analysts have built on it.
            _execute(_REFUSAL)
            _replace(name, f"SELECT {_null_columns(name)} WHERE reporting_refusal()")


def attach_views(plan: list[Any] | None = None, **_: Any) -> None:
    """Create the views once all migrations have run. `flush` sends the signal too, without a plan."""
    if plan is None:
        return
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        for name, query in view_queries(connection.vendor).items():
            _replace(name, query)
        if connection.vendor == "postgresql":
            _execute("DROP FUNCTION IF EXISTS reporting_refusal()")


@transaction.atomic
def _replace(name: str, query: str) -> None:
    if connection.vendor == "sqlite":
        _execute(f"DROP VIEW IF EXISTS {name}")
        _execute(f"CREATE VIEW {name} AS {query}")
        return
    # Replacing a view waits for everyone who reads it, so an ordinary start must leave it alone.
    comment = f"Plausibly {sha256(query.encode()).hexdigest()[:16]}"
    if _execute(f"SELECT obj_description(to_regclass('{name}'), 'pg_class')") != [(comment,)]:
        # Without the barrier, a reader's own condition could run on the rows that the view leaves out.
        _execute(f"CREATE OR REPLACE VIEW {name} WITH (security_barrier) AS {query}")
        _execute(f"COMMENT ON VIEW {name} IS '{comment}'")


def _null_columns(view: str) -> str:
    columns = _execute(
        f"SELECT quote_ident(attname), format_type(atttypid, atttypmod) FROM pg_attribute "
        f"WHERE attrelid = '{view}'::regclass ORDER BY attnum"
    )
    return ", ".join(f"NULL::{sql_type} AS {name}" for name, sql_type in columns)


def _execute(statement: str) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []
