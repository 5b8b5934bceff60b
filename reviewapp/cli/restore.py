import argparse
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from reviewapp.cli.backup import PIPE
from reviewapp.cli.console import progress_bar
from reviewapp.cli.folder import add_data_dir, require_connection, sole_use
from reviewapp.cli.migrate import prepare
from reviewapp.startup import start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.zip", help="what `plausibly backup` wrote, or - for standard input"
    )
    add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    with sole_use(args.data_dir) as folder:
        start_django(folder)
        require_connection()
        from reviewapp.audit.services import RESTORED
        from reviewapp.backup.archive import restore_backup

        with _piped() if args.file == PIPE else args.file.open("rb") as file, progress_bar("Restoring") as progress:
            restore_backup(file, progress)
        prepare()
        RESTORED.record(None)
    print("The backup is restored.")


@contextmanager
def _piped() -> Iterator[IO[bytes]]:
    """Standard input as a temporary file, since a ZIP file is read from its end."""
    with TemporaryFile() as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
        yield file
