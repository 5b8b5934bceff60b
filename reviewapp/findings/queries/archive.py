"""A file for each reporter. Files rather than sheets, so that no hospital is sent another's patients."""

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.http import FileResponse

from reviewapp.web.downloads import download
from scoring.messages import InputError

MOST_FILES = 1000
LONGEST_NAME = 60

Write = Callable[[IO[bytes]], None]


def file_stem(prefix: str, value: str) -> str:
    return f"{prefix}-" + ("".join(sign if sign.isalnum() else "_" for sign in value[:LONGEST_NAME]) or "missing")


def archive_download(
    prefix: str, suffix: str, writers: Mapping[str, Write], *, for_pages: bool = False
) -> FileResponse:
    """`writers` has what writes the file of each value of a column.

    `for_pages` puts a byte-order mark before each CSV file, as the pages' single files have.
    """
    if len(writers) > MOST_FILES:
        raise InputError("That would make more than %(most)s files. Split by another column.", most=MOST_FILES)

    def write_archive(file: IO[bytes]) -> None:
        taken = set[str]()
        # A workbook is compressed already.
        with ZipFile(file, "w", ZIP_DEFLATED if suffix == "csv" else ZIP_STORED) as archive:
            for value, write in writers.items():
                stem = file_stem(prefix, value)
                stem = f"{stem}-{len(taken)}" if stem.casefold() in taken else stem
                taken.add(stem.casefold())
                with archive.open(f"{stem}.{suffix}", "w") as member:
                    if for_pages and suffix == "csv":
                        member.write(BOM_UTF8)
                    write(member)

    return download(f"{prefix}.zip", write_archive)
