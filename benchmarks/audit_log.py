"""Searching and exporting an audit log of a million entries. With DATABASE_URL, it uses a test database there."""

import random
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from common import print_table

from reviewapp.startup import start_django

ENTRIES = 1_000_000
INSERTED_AT_ONCE = 10_000


def fill(person: UUID, count: int) -> None:
    from django.db import connection, transaction
    from django.utils import timezone

    from reviewapp.audit.models import AuditEntry

    chance, now = random.Random(0), timezone.now()
    people = [person, *(UUID(int=number) for number in range(100, 150))]

    def entry(number: int) -> AuditEntry:
        return AuditEntry(
            at=now - timedelta(minutes=count - number),
            actor_id=chance.choice(people),
            actor_name="expert",
            action="site.added" if number % 100_000 == 0 else "sign-in.done",
            source_id=UUID(int=1 + number % 2),
            source_name="Registry",
            subject_id=UUID(int=1_000 + number),
        )

    with transaction.atomic(), connection.cursor() as cursor:
        for start in range(0, count, INSERTED_AT_ONCE):
            AuditEntry.objects.bulk_create(map(entry, range(count)[start : start + INSERTED_AT_ONCE]))
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")


def measure(count: int) -> list[list[str]]:
    from django.test import Client
    from django.utils import timezone

    from reviewapp.accounts.services.people import add_person

    admin = add_person(actor=None, username="admin", roles=["admin"])
    fill(admin.public_id, count)
    client = Client(headers={"Host": "localhost"})
    client.force_login(admin)
    searches = {
        "Newest entries": {},
        "One person": {"actor": admin.public_id},
        "A rare action": {"action": "site.added"},
        "A day, a year ago": {"until": (timezone.now() - timedelta(days=365)).date()},
        "A source with half of the entries": {"about": UUID(int=1)},
        "A rare action on that source": {"about": UUID(int=1), "action": "audit.exported"},
        "A subject with one entry": {"about": UUID(int=1_000)},
    }

    def milliseconds(query: dict) -> float:
        start = time.process_time()
        assert client.get("/audit/", query).status_code == 200
        return 1000 * (time.process_time() - start)

    rows = [[name, f"{min(milliseconds(query) for _ in range(5)):.0f} ms"] for name, query in searches.items()]
    start = time.process_time()
    lines = sum(piece.count(b"\n") for piece in client.get("/audit/download/").streaming_content)
    return [*rows, [f"Export of {lines - 1:,} entries", f"{time.process_time() - start:.0f} s of CPU"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        start_django(Path(folder))
        from django.db import connection

        if connection.vendor == "sqlite":
            connection.settings_dict["TEST"]["NAME"] = f"{folder}/audit.sqlite3"
        real_name = connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, serialize=False)
        try:
            print_table(["Page", connection.display_name], measure(ENTRIES))
        finally:
            connection.creation.destroy_test_db(real_name, verbosity=0)


if __name__ == "__main__":
    main()
