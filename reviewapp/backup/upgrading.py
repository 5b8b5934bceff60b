"""Migrates the database, and loses nothing if that fails."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from reviewapp.backup import schema
from reviewapp.backup.waiting import blockers_named

KEPT_FILE = "before-upgrade.sqlite3"


def migrate() -> None:
    schema.refuse_newer(schema.applied_migrations())
    with _embedded_database_kept(), blockers_named():
        call_command("migrate", interactive=False, skip_checks=True, verbosity=0)
    # Outside, since the kept database would name the files that this replaces. Models load only once Django is set up.
    from reviewapp.findings.upgrading import move_old_statuses
    from reviewapp.rankings.upgrading import list_old_rankings
    from reviewapp.review.standing.upgrading import tie_old_items

    list_old_rankings()
    tie_old_items()
    move_old_statuses()


@contextmanager
def _embedded_database_kept() -> Iterator[None]:
    """Keep a copy of SQLite's file during the block. It then goes, or it would keep values that are deleted later."""
    kept = settings.DATA_DIR / KEPT_FILE
    # A copy that is already there is from an upgrade that was cut off, and holds the state before that one.
    if (
        connection.vendor == "sqlite"
        and not kept.exists()
        and schema.applied_migrations()
        and schema.has_pending_migrations()
    ):
        draft = kept.with_suffix(".draft")
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
        draft.replace(kept)
    try:
        yield
    except Exception:
        if kept.exists():
            connection.close()
            connection.ensure_connection()
            with closing(sqlite3.connect(kept)) as copy:
                copy.backup(connection.connection)
            kept.unlink()
        raise
    kept.unlink(missing_ok=True)
