"""Reads the workbooks and correction lists that came back, alone or in zip archives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, is_zipfile

from django.conf import settings
from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.utils import translation

from reviewapp.extracts.kinds import Text
from reviewapp.extracts.storage import local_copy
from reviewapp.findings.models import ANSWERS, Status
from reviewapp.findings.queries.archive import MOST_FILES
from reviewapp.findings.queries.workbook import COLUMNS
from scoring.messages import InputError
from scoring.reading import Ambiguous, Limits, ReadOptions, Table, read_table
from scoring.reading.formats import DAMAGED_ARCHIVE, damaged_archive, is_content, open_member
from scoring.reading.layout import HEAD_ROWS
from scoring.reading.limits import MIB
from scoring.reading.options import naming_file

LIMITS = Limits(file_bytes=50 * MIB, unpacked_bytes=200 * MIB, rows=200_000)
MOST_SHEETS = 10
LONGEST_REPLY = 4_000
_READ_IN_ARCHIVES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv", ".zip"}
_READ_COLUMNS = ("source_id", "status", "right_value", "reply", "query_reference", "values")


@dataclass(frozen=True, slots=True)
class Row:
    source_id: str = ""
    status: Status | None = None
    right_value: str = ""
    reply: str = ""
    reference: str = ""
    position: str = ""
    """As in the correction list, where it tells apart records whose id is missing or repeated."""
    is_of_list: bool = False
    """Whether the row's list was downloaded from here at some time, and not written just now."""
    file: str = ""
    line: int = 0


@dataclass
class Returned:
    rows: list[Row] = field(default_factory=list)
    """The rows that have a status, a value or a reply."""
    left_out: list[str] = field(default_factory=list)
    """The names of an archive's files that are no tables, such as a letter."""


def read_returned(uploads: Sequence[UploadedFile]) -> Returned:
    LIMITS.check("file_bytes", sum(upload.size or 0 for upload in uploads))
    reader = _Reader()
    for upload in uploads:
        reader.read(upload, upload.name or "", depth=0)
    return reader.returned


def is_read_column(header: str) -> bool:
    return _plain(header) in _Reader().headers


class _Reader:
    def __init__(self) -> None:
        self.returned = Returned()
        self.files = self.unpacked_bytes = self.lines = 0

    def read(self, file: File, name: str, depth: int) -> None:
        with naming_file(name, applies=bool(name)), local_copy(file) as path:
            if self._is_archive(path):
                self._read_archive(path, depth + 1)
                return
            self.files += 1
            if self.files > MOST_FILES:
                raise InputError("Upload at most %(most)s files at once.", most=MOST_FILES)
            tables = [columns for table in _tables(path) if (columns := self._columns(table))]
            if not tables:
                raise InputError("The file needs the columns source_id and status, as in the correction list.")
            for columns in tables:
                self.returned.rows += self._rows(columns, name)

    def _is_archive(self, path: Path) -> bool:
        """Whether the file is a zip of other files. A workbook is a zip too, and counts towards the unpacked size."""
        try:
            if not is_zipfile(path):
                return False
            with ZipFile(path) as archive:
                self.unpacked_bytes += sum(member.file_size for member in archive.infolist())
                LIMITS.check("unpacked_bytes", self.unpacked_bytes)
                return {"mimetype", "[Content_Types].xml"}.isdisjoint(archive.namelist())
        except DAMAGED_ARCHIVE:
            raise damaged_archive() from None

    def _read_archive(self, path: Path, depth: int) -> None:
        LIMITS.check("archives", depth)
        try:
            with ZipFile(path) as archive:
                members = [member for member in archive.infolist() if is_content(member.filename)]
                if not members:
                    raise InputError("The archive is empty. Pack it again with its file.")
                for member in members:
                    named = PurePosixPath(member.filename)
                    # Excel keeps a file “~$name” beside each that is open.
                    is_table = named.suffix.lower() in _READ_IN_ARCHIVES and not named.name.startswith("~$")
                    if is_table or len(members) == 1:
                        with open_member(archive, member) as inner:
                            self.read(File(inner), named.name, depth)
                    else:
                        self.returned.left_out.append(named.name)
        except DAMAGED_ARCHIVE:
            raise damaged_archive() from None

    def _columns(self, table: Table) -> dict[str, list[str]] | None:
        """The columns that are read, with each row's `line`. None for a table that is no list of queries."""
        self.lines += len(table.frame)
        LIMITS.check("rows", self.lines)
        named = [(self.headers.get(_plain(str(header))), cells) for header, cells in table.frame.items()]
        columns = {name: cells.tolist() for name, cells in reversed(named) if name}
        if columns.keys() & {"source_id", "query_reference"} and "status" in columns:
            return columns | {"line": list(map(str, table.lines))}
        return None

    def _rows(self, columns: dict[str, list[str]], file: str) -> Iterator[Row]:
        for cells in zip(*columns.values(), strict=True):
            row = dict(zip(columns, cells, strict=True))
            word = _plain(row["status"])
            right_value, reply = (row.get(name, "").strip() for name in ("right_value", "reply"))
            if word and word not in self.statuses:
                known = [str(answer.label) for answer in ANSWERS] if "right_value" in row else Status.values
                raise InputError("Line %(line)s: the status must be one of %(known)s.", line=row["line"], known=known)
            if max(len(right_value), len(reply)) > LONGEST_REPLY:
                raise InputError(
                    "Line %(line)s: a reply can have up to %(most)s characters.", line=row["line"], most=LONGEST_REPLY
                )
            if word or right_value or reply:
                yield Row(
                    source_id=row.get("source_id", ""),
                    status=self.statuses.get(word),
                    right_value=right_value,
                    reply=reply,
                    reference=row.get("query_reference", "").strip(),
                    position=row.get("row", ""),
                    is_of_list="values" in row,
                    file=file,
                    line=int(row["line"]),
                )

    @cached_property
    def headers(self) -> dict[str, str]:
        return _spellings((name, COLUMNS[name].header) for name in _READ_COLUMNS) | {"row": "row"}

    @cached_property
    def statuses(self) -> dict[str, Status]:
        return {word: Status(code) for word, code in _spellings((each.value, each.label) for each in Status).items()}


def _tables(path: Path) -> list[Table]:
    """The file's tables, of which there are several if the reporter has added sheets."""
    try:
        return [read_table(path, ReadOptions(), limits=LIMITS)]
    except Ambiguous as question:
        if question.option != "sheet":
            raise
        sheets = list(question.choices)
    if len(sheets) > MOST_SHEETS:
        raise InputError("The workbook has more than %(most)s sheets. Keep those with queries.", most=MOST_SHEETS)
    return [table for sheet in sheets if (table := _sheet(path, sheet))]


def _sheet(path: Path, name: str) -> Table | None:
    """The sheet's table. None for a sheet without one, such as a greeting."""
    raw = read_table(path, ReadOptions(sheet=name, header_row=0), limits=LIMITS)
    statuses = _spellings([("status", COLUMNS["status"].header)])
    has_header = any(_plain(cell) in statuses for cell in raw.frame.head(HEAD_ROWS).to_numpy(object).flat)
    return read_table(path, ReadOptions(sheet=name), limits=LIMITS) if has_header and len(raw.frame) > 1 else None


def _spellings(labelled: Iterable[tuple[str, Text]]) -> dict[str, str]:
    """Map each code, and its label in every language, to the code."""
    labels = dict(labelled)
    known = {_plain(code): code for code in labels}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            known |= {_plain(str(label)): code for code, label in labels.items()}
    return known


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())
