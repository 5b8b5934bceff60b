"""Plain SQL, for the queries that an expert waits for after every key.

Django takes ten times as long to build a query with joins or subqueries as the database takes to run it. The SQL here
runs on SQLite and PostgreSQL alike, and takes every value as a named parameter.
"""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

Row = TypeVar("Row", bound=Model)


def select(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """Run a query. Among the parameters, an instance of a model stands for its primary key."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(parameters))
        return cursor.fetchall()


def change(sql: str, **parameters: Any) -> int:
    """Run an INSERT or an UPDATE, and return how many rows it wrote. SQLite before 3.35 has no RETURNING."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(parameters))
        return cursor.rowcount


def database_time(moment: datetime | None) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def _adapted(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: _parameter(value) for name, value in parameters.items()}


def _parameter(value: Any) -> Any:
    if isinstance(value, datetime):
        return database_time(value)
    return value.pk if isinstance(value, Model) else value.hex if isinstance(value, UUID) else value


class Columns(Generic[Row]):
    """A model's columns in a SELECT that calls its table `alias`. The `deferred` ones are read when they are used."""

    def __init__(self, model: type[Row], alias: str, deferred: Collection[str] = ()) -> None:
        self.model = model
        self.fields = [field for field in model._meta.concrete_fields if field.name not in deferred]
        self.sql = ", ".join(f'{alias}."{field.column}"' for field in self.fields)

    def __str__(self) -> str:
        return self.sql

    def read(self, row: Iterator[Any]) -> Row:
        """Make an instance of the row's next values."""
        database, values = connections[DEFAULT_DB_ALIAS], []
        for (column, converters), value in zip(self._converters, row, strict=False):
            for convert in converters:
                value = convert(value, column, database)
            values.append(value)
        return self.model.from_db(DEFAULT_DB_ALIAS, [field.attname for field in self.fields], values)

    @cached_property
    def _converters(self) -> list[tuple[Any, list[Any]]]:
        columns = [field.get_col(self.model._meta.db_table) for field in self.fields]
        return [(each, connection.ops.get_db_converters(each) + each.get_db_converters(connection)) for each in columns]
