"""Inserts and deletes many rows at the database's own speed, which is several times that of Django's models."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import CASCADE, ManyToOneRel, Model, QuerySet

ROWS_IN_A_STATEMENT = 500
"""SQLite takes 32,766 values in one."""


def insert_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert values that are already in the database's form. No default is filled in, and no signal is sent."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        # `executemany` gives up the GIL after each row. Beside a busy thread it would hold the write lock for seconds.
        places = f"({', '.join(['%s'] * len(columns))})"
        for start in range(0, len(rows), ROWS_IN_A_STATEMENT):
            batch = rows[start : start + ROWS_IN_A_STATEMENT]
            statement = f"INSERT INTO {target} VALUES {', '.join([places] * len(batch))}"
            cursor.execute(statement, list(chain.from_iterable(batch)))


def insert_with_defaults(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """As `insert_rows`. In each of the other columns, all rows get one value of its default."""
    others = [field for field in model._meta.concrete_fields if not field.primary_key and field.column not in columns]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]
    insert_rows(model, [*columns, *(str(field.column) for field in others)], [[*row, *defaults] for row in rows])


def delete_rows(rows: QuerySet[Any]) -> None:
    """Delete the rows and all that cascades from them, with one statement for each table. No signal is sent.

    A row that refers to another of its own table must be among them.
    """
    model, ids = rows.model, rows.order_by().values("pk")
    for link in model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.on_delete is CASCADE and link.field.model is not model:
            delete_rows(link.field.model._base_manager.filter(**{f"{link.field.name}__in": ids}))
    query, parameters = ids.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {model._meta.pk.column} IN ({query})", parameters)
