"""Tells a file's format from its content, unpacks it, and hands it to the right reader."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, cast

from msgspec import structs

from scoring.memory import give_back_freed_memory
from scoring.messages import InputError, Message
from scoring.progress import Progress, no_progress
from scoring.reading.bundles import MOST_PARTS, Combine, left_out_note, read_bundle
from scoring.reading.delimited import read_delimited
from scoring.reading.limits import Limits
from scoring.reading.obds import known_columns
from scoring.reading.options import Ambiguous, ReadOptions, mendable_by
from scoring.reading.parquet import read_parquet
from scoring.reading.registry import read_obds_files, read_registry_xml
from scoring.reading.statistics_files import read_statistics_file, statistics_format
from scoring.reading.table import Doubt, Report, Table
from scoring.reading.text import NOT_A_TABLE, utf8_blocks
from scoring.reading.workbook import read_workbook

BLOCK_BYTES = 4 * 2**20

_WORKBOOK_PARTS = {"xl/workbook.xml": "XLSX", "xl/workbook.bin": "XLSB", "content.xml": "ODS"}
_XML = re.compile(rb"\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?(?:NaaccrData|oBDS|ADT_GEKID|html))", re.IGNORECASE)
_GERMAN_ROOT = re.compile(rb"<(?:\w+:)?(?:oBDS|ADT_GEKID)", re.IGNORECASE)
_PROBED_BYTES = 4096
_OTHER_DOCUMENT = re.compile(rb'%PDF-|\s*\[?\s*\{\s*"|\{\\rtf')
_NAACCR_FIXED_WIDTH = re.compile(rb"(?:\xef\xbb\xbf)?[ICAMLU][\d ][ \w]{14}(1[2-8])\d[^\r\n,;\t|]{21}[^\r\n]{900}")
"""The record's type, its version in columns 17 to 19, and a line far longer than that."""
DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, UnicodeError)


def read_table(
    path: str | Path,
    options: ReadOptions | None = None,
    *,
    progress: Progress = no_progress,
    limits: Limits | None = None,
    combine: Combine | None = None,
) -> Table:
    """`combine` makes one table of an archive's files or a workbook's sheets. Without it, one must be chosen."""
    options, limits, path = options or ReadOptions(), limits or Limits(), Path(path)
    try:
        size, file = path.stat().st_size, path.open("rb")
    except OSError as error:
        raise InputError(
            "“%(name)s” can’t be opened: %(why)s.", name=path.name or str(path), why=error.strerror
        ) from None
    with file:
        limits.check("file_bytes", size)
        if not file.seekable():
            raise InputError("“%(name)s” is a stream. Save it as a file first.", name=path.name)
        table = _Reading(options, limits, lambda: progress(file.tell() / max(size, 1)), combine).table(file, depth=0)
    give_back_freed_memory()
    return table


@dataclass(frozen=True)
class _Reading:
    options: ReadOptions
    limits: Limits
    tick: Callable[[], None]
    combine: Combine | None

    def table(self, file: IO[bytes], depth: int) -> Table:
        return self._completed(self._by_format(file, depth))

    def _completed(self, table: Table) -> Table:
        table.options = self.options
        if not table.known.coding and (known := known_columns(table.frame.columns)).coding:
            table.known = known
        return table

    def _by_format(self, file: IO[bytes], depth: int) -> Table:
        self.limits.check("archives", depth)
        start = file.read(1024)
        file.seek(0)
        if start.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            return self._unpacked(file, depth, is_zip=start.startswith(b"PK"))
        if start.startswith(b"\xd0\xcf\x11\xe0"):
            return self._workbook(file, "XLS")
        if start.startswith(b"PAR1") and b"\0" in start:
            return read_parquet(file, self.limits, self.tick)
        if kind := statistics_format(start):
            return read_statistics_file(file, kind, self.options, self.limits, self.tick)
        if version := _NAACCR_FIXED_WIDTH.match(start):
            raise InputError(
                "This is NAACCR’s fixed-width format, version %(version)s, which is not read. "
                "Export NAACCR XML, or convert the file to it with File*Pro or Northcon.",
                version=version[1].decode(),
            )
        if _XML.match(start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")):
            return read_registry_xml(self._blocks(file), self.limits)
        if _OTHER_DOCUMENT.match(start):
            raise InputError(NOT_A_TABLE)
        report = Report("CSV")
        text = utf8_blocks(self._blocks(file), self.options.encoding, report)
        with mendable_by("encoding", applies=bool(self.options.encoding)):
            return read_delimited(text, self.options, report, self.limits)

    def _blocks(self, file: IO[bytes]) -> Iterator[bytes]:
        # Ending on a line break keeps the last character whole, for telling the encoding.
        while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
            self.limits.check("unpacked_bytes", file.tell())
            self.tick()
            yield block

    def _unpacked(self, file: IO[bytes], depth: int, *, is_zip: bool) -> Table:
        try:
            if is_zip:
                return self._from_zip(file, depth)
            with gzip.GzipFile(fileobj=file, mode="rb") as inner:
                return self.table(cast(IO[bytes], inner), depth + 1)
        except DAMAGED_ARCHIVE:
            raise damaged_archive() from None

    def _from_zip(self, file: IO[bytes], depth: int) -> Table:
        with zipfile.ZipFile(file) as archive:
            self.limits.check("unpacked_bytes", sum(member.file_size for member in archive.infolist()))
            names = archive.namelist()
            if "mimetype" in names or "[Content_Types].xml" in names:
                kind = next((kind for part, kind in _WORKBOOK_PARTS.items() if part in names), "XLSX")
                return self._workbook(file, kind)
            files = [name for name in names if is_content(name)]
            if len(files) > 1 and self.options.member not in files:
                return self._from_members(archive, sorted(files), depth)
            if not files:
                raise InputError("The archive is empty. Pack it again with its file.")
            member = self.options.member if self.options.member in files else files[0]
            with mendable_by("member", applies=len(files) > 1):
                table = self._member(archive, member, depth)
        table.report.details["member"] = member
        if len(files) > 1:
            choice = Message("Of the archive’s %(count)s files, “%(name)s” is read.", count=len(files), name=member)
            table.report.doubts.append(Doubt("member", choice, extent=len(files)))
        return table

    def _member(self, archive: zipfile.ZipFile, name: str, depth: int) -> Table:
        with open_member(archive, archive.getinfo(name)) as inner:
            return self.table(inner, depth + 1)

    def _from_members(self, archive: zipfile.ZipFile, names: list[str], depth: int) -> Table:
        if len(set(names)) < len(names):
            raise damaged_archive()
        german = {name for name in names if _is_german_xml(archive, name)}
        if len(german) > max(1, len(names) / 2):
            # A damaged XML file is refused, where another kind of file is left out.
            read = dict.fromkeys(name for name in names if name in german or name.lower().endswith(".xml"))
            table = read_obds_files(((name, self._member_blocks(archive, name)) for name in read), self.limits)
            table.report.remarks.insert(0, Message("Files whose reports are merged: %(count)s.", count=len(read)))
            if others := [name for name in names if name not in read]:
                table.report.remarks.append(left_out_note(others))
            return table
        choices = {name: name for name in archive.namelist() if is_content(name)}
        question = Ambiguous(
            "The archive holds several files. Which one is the table?",
            option="member",
            choices=dict(islice(choices.items(), MOST_PARTS)),
        )
        if not self.combine:
            raise question
        return read_bundle(names, lambda name: self._member(archive, name, depth), self.combine, question)

    def _member_blocks(self, archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
        with open_member(archive, archive.getinfo(name)) as inner:
            yield from self._blocks(inner)

    def _workbook(self, file: IO[bytes], kind: str) -> Table:
        def read(options: ReadOptions) -> Table:
            file.seek(0)
            return self._completed(read_workbook(file, options, Report(kind), self.limits, self.tick))

        try:
            return read(self.options)
        except Ambiguous as question:
            if question.option != "sheet" or self.options.sheet or not self.combine:
                raise
            sheets = list(question.choices)
            return read_bundle(
                sheets, lambda name: read(structs.replace(self.options, sheet=name)), self.combine, question
            )


def _is_german_xml(archive: zipfile.ZipFile, name: str) -> bool:
    with open_member(archive, archive.getinfo(name)) as inner:
        start = inner.read(_PROBED_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return bool(_XML.match(start) and _GERMAN_ROOT.search(start))


def damaged_archive() -> InputError:
    return InputError("The archive is damaged, cut short or packed in an unusual way. Pack it again.")


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise InputError("The archive has a password. Unpack it first.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.header_offset < 0:
        # zipfile unpacks the other methods without a bound on memory.
        raise zipfile.BadZipFile
    return archive.open(member)


def is_content(name: str) -> bool:
    """Not a folder, and not one of the files that macOS adds."""
    return not name.endswith("/") and not name.startswith("__MACOSX/") and not PurePosixPath(name).name.startswith(".")
