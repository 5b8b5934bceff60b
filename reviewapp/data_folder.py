"""The folder that holds all that the product keeps on disk. Nothing here needs Django."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from scoring.messages import InputError

DEFAULT_FOLDER = "~/.plausibly/data"
DATABASE_FILE = "plausibly.sqlite3"
BROKER_FILE = "broker.sqlite3"
FILES_FOLDER = "files"
PORT_FILE = "port"
USUAL_PORT = 8000


def chosen_folder() -> Path:
    return Path(os.environ.get("PLAUSIBLY_DATA_DIR") or DEFAULT_FOLDER)


def private_folder(path: Path) -> Path:
    """Create the folder if need be, and close it to everyone but its owner."""
    folder = path.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if status.st_mode & stat.S_ISVTX or (hasattr(os, "geteuid") and status.st_uid != os.geteuid()):
        raise InputError(
            "%(folder)s is shared or belongs to someone else. Choose a data folder of your own.", folder=str(folder)
        )
    if stat.S_IMODE(status.st_mode) != 0o700:
        folder.chmod(0o700)
    return folder


def secret_key(folder: Path) -> str:
    key_file = folder / "secret-key"
    if not key_file.exists():
        # Processes that start together must agree on one key: only the first link succeeds.
        with NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, key_file)
    return key_file.read_text()


def note_port(folder: Path, port: int) -> None:
    """For the commands that print a link to the server."""
    (folder / PORT_FILE).touch(mode=0o600)
    (folder / PORT_FILE).write_text(str(port))


def noted_port(folder: Path) -> int:
    """The port of the server that last ran on the folder."""
    try:
        return int((folder / PORT_FILE).read_text())
    except (FileNotFoundError, ValueError):
        return USUAL_PORT
