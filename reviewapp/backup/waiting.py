"""Says whose open transaction a migration is waiting for. Only PostgreSQL tells."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from threading import Event, Thread

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections

log = logging.getLogger(__name__)

CHECK_SECONDS = 2
_BLOCKERS = "SELECT pid, usename, application_name FROM pg_stat_activity WHERE pid = ANY(pg_blocking_pids(%s))"


@contextmanager
def blockers_named() -> Iterator[None]:
    """While the block runs, log each other process that keeps this thread's connection waiting."""
    if connection.vendor != "postgresql":
        yield
        return
    connection.ensure_connection()
    finished = Event()
    watcher = Thread(target=_watch, args=(connection.connection.info.backend_pid, finished))
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _watch(waiting_pid: int, finished: Event) -> None:
    named = set[int]()
    # The migration must go on even if the server has no second connection to spare.
    with suppress(Error), closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
        while not finished.wait(CHECK_SECONDS):
            with own.cursor() as cursor:
                cursor.execute(_BLOCKERS, [waiting_pid])
                blockers = [blocker for blocker in cursor.fetchall() if blocker[0] not in named]
            for pid, role, program in blockers:
                named.add(pid)
                log.warning(
                    "The upgrade waits for an open transaction of the database role %r (%s). "
                    "Let that end, or end it with: SELECT pg_terminate_backend(%s);",
                    role,
                    program or "unnamed program",
                    pid,
                )
