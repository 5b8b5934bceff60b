"""A backup: one ZIP file with a manifest, every table and every stored file."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo
from zlib import error as DamagedStream

import msgspec
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction

from reviewapp.accounts.models import User
from reviewapp.backup import rows, schema
from reviewapp.extracts.storage import listing
from scoring.messages import InputError
from scoring.progress import Progress, part_of

MANIFEST, TABLES, FILES = "manifest.json", "tables/", "files/"
TRIES = 5


class Manifest(msgspec.Struct):
    version: str
    migrations: list[schema.Migration]


def write_backup(out: IO[bytes], progress: Progress) -> None:
    """Write a backup while people work.

    If a file is deleted just then, it starts again, so that no row lacks its file.
    """
    migrations = schema.applied_migrations()
    schema.refuse_newer(migrations)
    for _ in range(TRIES):
        out.seek(0)
        out.truncate()
        with suppress(FileNotFoundError), ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, msgspec.json.encode(Manifest(version("plausibly"), migrations)))
            _write_contents(archive, migrations, progress)
            return
    raise InputError("Files kept being deleted while the backup was made. Run it again in a quieter moment.")


def _write_contents(archive: ZipFile, migrations: list[schema.Migration], progress: Progress) -> None:
    # A file is stored before its row commits and deleted after its row, so the two listings cover the snapshot.
    before = set(_stored_paths(""))
    with rows.snapshot():
        paths = sorted(before | set(_stored_paths("")))
        models = schema.models_at(migrations)
        for done, model in enumerate(models):
            progress(0.5 * done / len(models))
            with archive.open(f"{TABLES}{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
                rows.dump(model, file)
    for done, path in enumerate(paths):
        progress(0.5 + 0.5 * done / len(paths))
        # Parquet is compressed already.
        with default_storage.open(path) as file, archive.open(ZipInfo(FILES + path), "w", force_zip64=True) as copy:
            shutil.copyfileobj(file, copy)


def _stored_paths(prefix: str) -> Iterator[str]:
    folders, files = listing(prefix)
    yield from (prefix + name for name in files)
    for folder in folders:
        yield from _stored_paths(f"{prefix}{folder}/")


def restore_backup(file: IO[bytes], progress: Progress) -> None:
    """Restore a backup into an unused database. That is left at the backup's version, to be migrated from there."""
    try:
        with ZipFile(file) as archive:
            migrations = msgspec.json.decode(archive.read(MANIFEST), type=Manifest).migrations
            schema.refuse_newer(migrations)
            _require_unused(migrations)
            schema.migrate_to(migrations)
            _restore_files(archive, part_of(progress, 0, 0.3))
            _restore_tables(archive, migrations, part_of(progress, 0.3, 1))
    # A KeyError is a part or a column that the file lacks.
    except (BadZipFile, DamagedStream, KeyError, SuspiciousFileOperation, msgspec.DecodeError):
        raise InputError("The file is not a backup of Plausibly, or it is damaged.") from None


def _require_unused(migrations: list[schema.Migration]) -> None:
    has_people = User._meta.db_table in connection.introspection.table_names() and User.objects.exists()
    if has_people or set(schema.applied_migrations()) - set(migrations):
        raise InputError("A backup is restored only into a new data folder or an empty database. This one is in use.")


def _restore_files(archive: ZipFile, progress: Progress) -> None:
    names = [name for name in archive.namelist() if name.startswith(FILES)]
    for done, name in enumerate(names):
        progress(done / len(names))
        path = name.removeprefix(FILES)
        default_storage.delete(path)
        with archive.open(name) as file:
            default_storage.save(path, File(file))


@transaction.atomic
def _restore_tables(archive: ZipFile, migrations: list[schema.Migration], progress: Progress) -> None:
    models = schema.models_at(migrations)
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    for done, (model, table) in enumerate(zip(models, tables, strict=True)):
        progress(done / len(models))
        with archive.open(f"{TABLES}{table}.jsonl") as file:
            rows.load(model, file)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
