import argparse
import locale
import os
import secrets
import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.urls import reverse

from reviewapp.cli.folder import DEMO_MARK, sole_use
from reviewapp.cli.migrate import prepare
from reviewapp.cli.server import add_server_options, listening, serve
from reviewapp.data_folder import BROKER_FILE, DATABASE_FILE, FILES_FOLDER
from reviewapp.startup import start_django
from scoring.messages import InputError

DEMO_FOLDER = "~/.plausibly/demo"
FILLED = "filled"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser)
    parser.add_argument(
        "--data-dir", type=Path, default=DEMO_FOLDER, metavar="DIR", help="where it is kept (default: %(default)s)"
    )
    parser.add_argument(
        "--language",
        choices=["en", "de"],
        default=_system_language(),
        help="of the names that a new demo gives its sources and studies (default: the system's)",
    )


def _system_language() -> str:
    chosen = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, chosen), None) or locale.setlocale(locale.LC_CTYPE)
    # Windows spells a locale out, as in German_Germany.
    return "de" if name.startswith(("de", "German")) else "en"


def run(args: argparse.Namespace) -> None:
    _forget_real_services()
    _refuse_real_data(args.data_dir.expanduser())
    with listening(args.port) as listener, sole_use(args.data_dir) as folder:
        mark = folder / DEMO_MARK
        if mark.exists() and mark.read_text() != FILLED:
            _remove_half_demo(folder)
        mark.touch()
        start_django(folder)
        prepare()
        if mark.read_text() != FILLED:
            _fill(args.language)
            mark.write_text(FILLED)
        settings.DEMO_SECRET = secrets.token_urlsafe(24)
        # Browsers share cookies between ports, and `serve` may be running beside the demo.
        settings.SESSION_COOKIE_NAME = "demo_sessionid"
        entrance = reverse("accounts:demo-link", args=[settings.DEMO_SECRET])
        serve(listener, "Try every role with this link:", entrance, open_browser=not args.no_browser)


def _forget_real_services() -> None:
    """The demo signs people in without a password, so it must never reach a real database or store."""
    for name in list(os.environ):
        if name.startswith("PLAUSIBLY_") or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
            del os.environ[name]


def _refuse_real_data(folder: Path) -> None:
    if not (folder / DEMO_MARK).exists() and _stored_in(folder):
        raise InputError("%(folder)s holds data that is not the demo’s. Choose another --data-dir.", folder=str(folder))


def _stored_in(folder: Path) -> list[Path]:
    return [path for name in (f"{DATABASE_FILE}*", f"{BROKER_FILE}*", FILES_FOLDER) for path in folder.glob(name)]


def _remove_half_demo(folder: Path) -> None:
    for path in _stored_in(folder):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _fill(language: str) -> None:
    print("Making the demo’s simulated data. This takes about 15 seconds, and is done only once.", flush=True)
    from reviewapp.demo.fill import fill_demo

    with connection.cursor() as cursor:
        # A half-made demo is thrown away, so none of its commits need wait for the disk until the last.
        cursor.execute("PRAGMA synchronous=OFF")
        fill_demo(language)
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.execute("PRAGMA wal_checkpoint")
