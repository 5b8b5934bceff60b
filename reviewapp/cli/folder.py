"""The data folder, as the commands that run the product see it."""

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import OperationalError, connection

from reviewapp.data_folder import DEFAULT_FOLDER, chosen_folder, private_folder
from scoring.messages import InputError

DEMO_MARK = "demo-mark"
STOPPING_SECONDS = 6
"""How long to wait for a process that has just been told to stop."""


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        default=chosen_folder(),
        metavar="DIR",
        help=f"where the data is kept (default: PLAUSIBLY_DATA_DIR, else {DEFAULT_FOLDER})",
    )


@contextmanager
def sole_use(path: Path) -> Iterator[Path]:
    """Lock the data folder. SQLite's lock works on every system, and ends with its process however that ends."""
    folder = private_folder(path)
    (folder / "in-use").touch(mode=0o600)
    with closing(sqlite3.connect(folder / "in-use", timeout=STOPPING_SECONDS)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InputError(
                "Plausibly is already running on %(folder)s. Stop it, or choose another --data-dir.", folder=str(folder)
            ) from None
        yield folder


def require_connection() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise InputError("The database cannot be reached: %(reason)s", reason=str(error)) from None
    if connection.vendor == "postgresql" and connection.connection.info.parameter_status("server_encoding") != "UTF8":
        raise InputError("The database cannot store every language’s text. Create it with “createdb --encoding UTF8”.")


def require_tables() -> None:
    require_connection()
    if not connection.introspection.table_names():
        raise InputError(
            "The database %(name)s is empty. Check --data-dir or DATABASE_URL, or run “plausibly migrate”.",
            name=str(connection.settings_dict["NAME"]),
        )
