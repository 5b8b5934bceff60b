"""A table as lines of JSON, the same from SQLite and from PostgreSQL. The first line names the columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import (
    CharField,
    ExpressionWrapper,
    F,
    FloatField,
    ForeignKey,
    IntegerField,
    JSONField,
    Model,
    TextField,
)

from reviewapp.web.bulk import insert_rows

ROWS_AT_ONCE = 2_000
AS_IN_JSON = (CharField, FloatField, IntegerField, TextField)
"""The database takes these fields' values as JSON gives them."""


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
    # As plain JSON, a packed item stays packed.
    stored = [
        ExpressionWrapper(F(field.attname), JSONField()) if isinstance(field, JSONField) else field.attname
        for field in model._meta.local_concrete_fields
    ]
    rows = model._base_manager.order_by().values_list(*stored).iterator(ROWS_AT_ONCE)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        file.write(encoder.encode_lines(batch))


def load(model: type[Model], file: IO[bytes]) -> None:
    """Load a table by plain inserts, since saving a model would renew its automatic times."""
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields = [by_name[name] for name in msgspec.json.decode(file.readline())]
    columns = [str(field.column) for field in fields]
    stored_as = [field.target_field if isinstance(field, ForeignKey) else field for field in fields]
    converted = [(place, field) for place, field in enumerate(stored_as) if not isinstance(field, AS_IN_JSON)]
    # Each use of `connection` looks the thread's own one up, which takes longer than preparing a value.
    database = connections[DEFAULT_DB_ALIAS]
    while rows := list(map(msgspec.json.decode, islice(file, ROWS_AT_ONCE))):
        for place, field in converted:
            for row in rows:
                row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
        insert_rows(model, columns, rows)
