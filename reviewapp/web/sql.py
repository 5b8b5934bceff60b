"""Plain SQL, for the queries that an expert waits for after every key.

Django takes ten times as long to build a query with joins or subqueries as the database takes to run it. The SQL here
runs on SQLite and PostgreSQL alike, and takes every value as a named parameter. PostgreSQL keeps the plan of a
statement that is repeated, and must be able to tell each parameter's type from where it stands.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cache, cached_property
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def select(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """Run a query. Among the parameters, an instance of a model stands for its primary key."""
    with _cursor() as cursor:
        cursor.execute(sql, _adapted(parameters))
        return cursor.fetchall()


def change(sql: str, **parameters: Any) -> int:
    """Run an INSERT or an UPDATE, and return how many rows it wrote. SQLite before 3.35 has no RETURNING."""
    with _cursor() as cursor:
        cursor.execute(sql, _adapted(parameters))
        return cursor.rowcount


def insert(row: Model) -> None:
    """Save a new row whose `id` the database chooses. Unlike `save`, it sends no signal."""
    sql, fields = _insert_statement(type(row))
    with _cursor() as cursor:
        values = [field.get_db_prep_save(field.pre_save(row, add=True), cursor.db) for field in fields]
        if cursor.db.features.can_return_columns_from_insert:
            cursor.execute(f"{sql} RETURNING id", values)
            [(row.pk,)] = cursor.fetchall()
        else:
            cursor.execute(sql, values)
            row.pk = cursor.lastrowid
    row._state.adding = False
    row._state.db = DEFAULT_DB_ALIAS


@cache
def _insert_statement(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", fields


def update(row: Model, names: Sequence[str]) -> None:
    """Save these fields of a row. Unlike `save`, it sends no signal."""
    fields = [field for field in row._meta.concrete_fields if field.name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    with _cursor() as cursor:
        values = [field.get_db_prep_save(field.pre_save(row, add=False), cursor.db) for field in fields]
        cursor.execute(f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", [*values, row.pk])


def joined_function() -> str:
    """The name of the aggregate that joins texts with a separator."""
    return "group_concat" if connection.vendor == "sqlite" else "string_agg"


def database_time(moment: datetime | None) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def _cursor() -> CursorWrapper:
    database: Any = connections[DEFAULT_DB_ALIAS]
    cursor = database.cursor()
    # Django's own cursor writes the values into a statement, which is then planned anew. Its query log needs that.
    if database.vendor == "postgresql" and not database.queries_logged:
        cursor.cursor = database.Database.Cursor(database.connection)
    return cursor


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
        self.names = [field.attname for field in self.fields]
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
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)

    @cached_property
    def _converters(self) -> list[tuple[Any, list[Any]]]:
        columns = [field.get_col(self.model._meta.db_table) for field in self.fields]
        return [(each, connection.ops.get_db_converters(each) + each.get_db_converters(connection)) for each in columns]
