"""A table as lines of JSON, the same from SQLite and from PostgreSQL. The first line names the columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Field, Model

ROWS_AT_ONCE = 2_000


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database at one moment, and no writer has to wait."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SELECT 1")
            yield
        return
    with connection.cursor() as cursor:
        # Django's own transactions would take SQLite's write lock.
        cursor.execute("BEGIN DEFERRED")
        cursor.execute("SELECT count(*) FROM sqlite_master")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(model: type[Model], file: IO[bytes]) -> None:
    names, encoder = [field.attname for field in model._meta.local_concrete_fields], msgspec.json.Encoder()
    file.write(encoder.encode_lines([names]))
    rows = model._base_manager.order_by().values_list(*names).iterator(ROWS_AT_ONCE)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        file.write(encoder.encode_lines(batch))


def load(model: type[Model], file: IO[bytes]) -> None:
    """By plain inserts, since saving a model would renew its automatic times."""
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields = [by_name[name] for name in msgspec.json.decode(file.readline())]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    # Each use of `connection` looks the thread's own one up, which takes longer than preparing a value.
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        while batch := list(islice(file, ROWS_AT_ONCE)):
            cursor.executemany(insert, [_prepared(fields, msgspec.json.decode(line), database) for line in batch])


def _prepared(fields: list[Field], row: list[Any], database: Any) -> list[Any]:
    return [field.get_db_prep_save(field.to_python(value), database) for field, value in zip(fields, row, strict=True)]
