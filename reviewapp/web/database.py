"""How long the servers wait for the database, and which of its errors are transient.

Only web processes and workers set these limits. A backup, a restore or a migration takes the time that it needs.
"""

import sqlite3
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import IntegrityError, InterfaceError, InternalError, OperationalError, connection, transaction
from django.db.backends.signals import connection_created

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

IDLE_SECONDS = 30
"""PostgreSQL ends a transaction whose process has been silent for this long, which frees its locks."""
WEB_LOCK_SECONDS = {"postgresql": 3, "sqlite": 10}
"""Short, since a waiting request holds a thread. On SQLite every write waits for every other, in no order."""
WORKER_LOCK_SECONDS = {"postgresql": 2 * IDLE_SECONDS, "sqlite": 2 * IDLE_SECONDS}
"""Outlasts a frozen process that holds the lock."""
LONG_IDLE_SECONDS = 600
"""`IDLE_SECONDS` for a `long_transaction`, which may read a large extract between two queries."""
LONG_TRANSACTION_TRIES = 3

# PostgreSQL's SQLSTATE codes. Two characters stand for a whole class.
_DEADLOCK = "40P01"
_LOCK_TIMEOUT = "55P03"
_IDLE_TIMEOUT = "25P03"
_PROGRAM_LIMIT_EXCEEDED = "54"


def limit_waiting(lock_seconds: dict[str, int]) -> None:
    """Set the time-outs on each connection that this process opens from now on."""
    connection_created.connect(partial(_set_time_outs, lock_seconds), weak=False, dispatch_uid=__name__)


def _set_time_outs(lock_seconds: dict[str, int], connection: Any, **_: Any) -> None:
    milliseconds = int(1000 * lock_seconds[connection.vendor])
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(f"PRAGMA busy_timeout = {milliseconds}")
        else:
            cursor.execute(f"SET lock_timeout = {milliseconds}")
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'")


def long_transaction(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Like `transaction.atomic`, for work that reads files between its queries and touches what others are adding to.

    It starts again if it was caught in a deadlock, or if another transaction added a row below one that it deleted.
    """

    def attempt(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute(f"SET LOCAL lock_timeout = '{IDLE_SECONDS}s'")
                    cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{LONG_IDLE_SECONDS}s'")
            return work(*arguments, **named)

    @wraps(work)
    def repeated(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        for _ in range(LONG_TRANSACTION_TRIES - 1):
            try:
                return attempt(*arguments, **named)
            except (IntegrityError, OperationalError) as error:
                if not (isinstance(error, IntegrityError) or _sqlstate(error) == _DEADLOCK):
                    raise
        return attempt(*arguments, **named)

    return repeated


def is_transient(error: BaseException | None) -> bool:
    """Whether the database was busy, down or full, so that the same work may succeed later."""
    if isinstance(error, OperationalError):
        return _sqlite_code(error) != sqlite3.SQLITE_ERROR and not _sqlstate(error).startswith(_PROGRAM_LIMIT_EXCEEDED)
    return isinstance(error, InterfaceError) or (isinstance(error, InternalError) and _sqlstate(error) == _IDLE_TIMEOUT)


def is_lock_conflict(error: BaseException) -> bool:
    """Whether other work held a lock, in which case the transaction is certain to have been rolled back."""
    return _sqlstate(error) in (_DEADLOCK, _LOCK_TIMEOUT) or _sqlite_code(error) == sqlite3.SQLITE_BUSY


def _sqlstate(error: BaseException) -> str:
    return getattr(error.__cause__, "sqlstate", None) or ""


def _sqlite_code(error: BaseException) -> int:
    """The primary result code, which is the low byte of the extended one."""
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
