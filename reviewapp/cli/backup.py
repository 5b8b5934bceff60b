import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from reviewapp.cli.console import progress_bar
from reviewapp.cli.files import whole_file
from reviewapp.cli.folder import add_data_dir, require_tables
from reviewapp.startup import start_django
from scoring.messages import InputError

PIPE = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.zip", help="where to write it, or - for standard output; it holds patient data"
    )
    add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data_dir)
    require_tables()
    from reviewapp.audit.services import BACKED_UP
    from reviewapp.backup.archive import write_backup

    with _piped() if args.file == PIPE else _new_file(args.file) as out, progress_bar("Backing up") as progress:
        write_backup(out, progress)
        # Before the data leaves, so that a pipe which breaks near its end is on record too.
        BACKED_UP.record(None)
    print("The backup is complete.", file=sys.stderr)


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    if path.exists():
        raise InputError("%(path)s exists. Choose another name, so that no backup is lost.", path=str(path))
    with whole_file(path, inputs=[]) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _piped() -> Iterator[IO[bytes]]:
    """A temporary file that goes to standard output once it is whole, since a backup may have to start again."""
    if sys.stdout.isatty():
        raise InputError("A backup is not written to a terminal. Name a file, or redirect the output.")
    with TemporaryFile() as file:
        yield file
        file.seek(0)
        shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()
