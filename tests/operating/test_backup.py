"""`plausibly backup` and `restore` as commands: from the tests' database into the embedded set-up, and back."""

import json
import subprocess
from hashlib import md5
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from reviewapp.accounts.models import User
from reviewapp.backup import archive, schema, upgrading
from reviewapp.review.models import Study
from scoring.messages import InputError
from scoring.progress import no_progress
from tests.pipeline import judge, make_extract, make_study
from tests.running import PLAUSIBLY, plain_environment

pytestmark = pytest.mark.database


def contents():
    """A digest of every row and file. Backing up and restoring add audit entries of their own."""
    found = {}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.can_migrate("default") and model.__module__.startswith("reviewapp"):
            rows = [row for row in model.objects.order_by("pk").values() if "backup" not in row.get("action", "")]
            found[model._meta.label] = json.dumps(rows, sort_keys=True, default=str).encode()
    found |= {str(path): path.read_bytes() for path in Path(settings.MEDIA_ROOT).rglob("*.*")}
    return {name: md5(content).hexdigest() for name, content in found.items()}


def plausibly(*words, given=b""):
    done = subprocess.run([*PLAUSIBLY, *map(str, words)], env=plain_environment(), input=given, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def restore(content):
    archive.restore_backup(BytesIO(content), no_progress)


def test_a_backup_gives_back_everything_and_work_goes_on(beside, tmp_path, make_user, expert):
    manager = make_user("manager", "admin", "analyst")
    study = make_study(manager, make_extract(manager))
    judge(expert, study, "implausible", count=5, note='a "note"\n😀', fields=["sex"])
    before, backup = contents(), tmp_path / "backup.zip"
    beside.run(*PLAUSIBLY, "backup", backup)
    assert backup.stat().st_mode & 0o077 == 0

    plausibly("restore", "-", "--data-dir", tmp_path / "embedded", given=backup.read_bytes())
    again = plausibly("backup", "-", "--data-dir", tmp_path / "embedded")
    with pytest.raises(InputError, match="is in use"):
        restore(again)
    call_command("flush", interactive=False)
    (beside.data_dir / "files").rename(tmp_path / "lost")
    restore(again)
    assert contents() == before
    judge(expert, Study.objects.get())
    assert not study.items.filter(outcome="").exists()


def backup_with(**parts):
    """A backup of the empty database, with parts added, replaced or, where None, left out."""
    whole, changed = BytesIO(), BytesIO()
    archive.write_backup(whole, no_progress)
    with ZipFile(whole) as old, ZipFile(changed, "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            if content is not None:
                new.writestr(name, content)
    return changed.getvalue()


def test_a_backup_that_is_damaged_or_too_new_is_refused(beside):
    parts = [{archive.MANIFEST: None}, {"tables/accounts_site.jsonl": None}, {"files/../outside": b""}]
    for content in [backup_with()[:-100], *(backup_with(**part) for part in parts)]:
        with pytest.raises(InputError, match="damaged"):
            restore(content)
    with pytest.raises(InputError, match="newer version"):
        restore(backup_with(**{archive.MANIFEST: '{"version": "9", "migrations": [["review", "9999_x"]]}'}))


def test_a_database_of_a_newer_version_is_refused(db):
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('review', '9999_x', '2100-01-01')")
    with pytest.raises(InputError, match="newer version"):
        upgrading.migrate()


@pytest.mark.django_db(transaction=True)
def test_a_failed_upgrade_leaves_the_embedded_database_as_it_was(monkeypatch, settings, admin):
    kept = settings.DATA_DIR / upgrading.KEPT_FILE
    copies = []

    def failing_migration(*args, **options):
        copies.append(kept.exists())
        User.objects.update(name="half migrated")
        raise RuntimeError

    monkeypatch.setattr(schema, "has_pending_migrations", lambda: True)
    monkeypatch.setattr(upgrading, "call_command", failing_migration)
    with pytest.raises(RuntimeError):
        upgrading.migrate()
    embedded = connection.vendor == "sqlite"
    assert (copies, User.objects.get().name, kept.exists()) == ([embedded], "" if embedded else "half migrated", False)
