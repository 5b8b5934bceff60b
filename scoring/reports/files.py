"""Reports come as a table, or as text files: loose, in a folder or in a zip archive."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np
import pandas as pd

from scoring.messages import InputError, Message, translatable
from scoring.progress import Progress, no_progress
from scoring.reading import Known, Limits, ReadOptions, Report, Table, read_table
from scoring.reading.formats import DAMAGED_ARCHIVE, damaged_archive, is_content, open_member
from scoring.reading.text import utf8_blocks

FILE, TEXT = "file", "text"
LIMITS = Limits()

_HEADER = re.compile(rb'(?i)(?=.*[\t,;|])(?:.*[\t,;|])?"?\w*text"?(?:[\t,;|]|\s*$)')


def read_reports(
    path: Path, options: ReadOptions, *, progress: Progress = no_progress, limits: Limits | None = None, name: str = ""
) -> Table:
    """Read a table, or texts as one. A text file's report has the file's `name`, less `.txt`, for an id."""
    name = name or path.name
    try:
        if path.is_dir():
            return _table(_in_folder(path), options, progress)
        if _is_text(name) and not _has_header(path):
            return _table([(name, path.open("rb"), 1)], options, progress)
        if not options.member and _holds_texts(path):
            return _table(_in_archive(path), options, progress)
    except DAMAGED_ARCHIVE as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError("“%(name)s” can’t be opened: %(why)s.", name=name, why=error.strerror) from None
        raise damaged_archive() from None
    return read_table(path, options, progress=progress, limits=limits)


def _is_text(name: str) -> bool:
    return is_content(name) and name.lower().endswith(".txt")


def _has_header(path: Path) -> bool:
    """Whether a file begins with a table's header. Spreadsheets save tables as .txt too."""
    with path.open("rb") as file:
        return bool(_HEADER.match(file.readline(2_000).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")))


def _holds_texts(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as archive:
        names = list(filter(is_content, archive.namelist()))
    return 2 * sum(map(_is_text, names)) > len(names)


Opened = tuple[str, IO[bytes] | None, float]
"""A file's name, the file if it is text, and the share that is read with it."""


def _in_folder(folder: Path) -> Iterator[Opened]:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    for done, name in enumerate(filter(is_content, names), 1):
        yield name, (folder / name).open("rb") if _is_text(name) else None, done / len(names)


def _in_archive(path: Path) -> Iterator[Opened]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if is_content(member.filename)]
        LIMITS.check("unpacked_bytes", sum(member.file_size for member in members))
        for done, member in enumerate(members, 1):
            name = member.filename
            yield name, open_member(archive, member) if _is_text(name) else None, done / len(members)


def _table(files: Iterable[Opened], options: ReadOptions, progress: Progress) -> Table:
    report, rows, others = Report("Text"), [], []
    for number, (name, file, done) in enumerate(files, 1):
        if file is None:
            others.append(number)
            continue
        with file:
            rows.append((str(PurePosixPath(name).with_suffix("")), _text(file, number, options, report)))
        progress(done)
    if not rows:
        raise InputError("The folder holds no .txt file. Give one text file for each report, or a table.")
    report.kept = len(rows)
    report.leave_out(translatable("Files left out, as they are not .txt files: %(count)s."), others)
    frame = pd.DataFrame(rows, columns=[FILE, TEXT], dtype="str")
    return Table(frame, np.arange(1, len(rows) + 1), report, Known(id_column=FILE), options)


def _text(file: IO[bytes], number: int, options: ReadOptions, report: Report) -> str:
    """Decode one report. An error gives the file's number, since its name may be a patient's."""
    most_bytes = 4 * LIMITS.cell_length
    try:
        content = file.read(most_bytes + 1)
        text = (
            ""
            if len(content) > most_bytes
            else b"".join(utf8_blocks(iter([content]), options.encoding, report)).decode()
        )
        if len(content) > most_bytes or len(text) > LIMITS.cell_length:
            raise InputError("A report holds more than %(limit)s characters. Split it.", limit=LIMITS.cell_length)
    except InputError as error:
        # The error itself goes on, since it may be a question about the encoding.
        error.message = Message("Text file number %(number)s: %(text)s", number=str(number), text=error.message)
        error.args = (error.message.render(),)
        raise
    return text.removeprefix("\ufeff").replace("\r\n", "\n")
