"""Reads the tables that a kind needs out of a folder, a zip archive or a heap of files, and leaves the rest unread."""

import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import structs

from scoring.messages import InputError, Message
from scoring.omop.tables import CONCEPT, PERSON, table_named, table_with
from scoring.progress import Progress, part_of
from scoring.reading import Limits, ReadOptions, Table, read_table
from scoring.reading.bundles import left_out_note
from scoring.reading.formats import DAMAGED_ARCHIVE, is_content
from scoring.reading.options import NoRows, about_file, naming_file

MOST_FILES = 10_000


class Export(NamedTuple):
    tables: dict[str, Table]
    """Each table, by the name of its file."""
    remarks: Sequence[Message] = ()
    """Notes on the files that are not read."""


@dataclass(frozen=True)
class _Part:
    name: str
    path: Path
    member: str | None = None
    """Its name in the archive at `path`."""
    is_loose: bool = False
    """The user named this very file."""

    @property
    def table(self) -> str:
        return table_named(self.name)


def read_export(
    files: Mapping[str, Path], clinical: Collection[str], options: ReadOptions, limits: Limits, progress: Progress
) -> Export | None:
    """These `clinical` tables and those that describe their rows. None where the files are no such export."""
    wanted = {*clinical, PERSON, CONCEPT}
    parts = [part for name, path in files.items() for part in _parts(name, path, options)]
    has_folder = any(path.is_dir() for path in files.values())
    if sum(bool(part.table) for part in parts) < (1 if has_folder else 2):
        if has_folder:
            raise InputError("The folder holds no table of OMOP, such as measurement.csv. Name the files to read.")
        return None
    chosen = [part for part in parts if part.table in wanted or (part.is_loose and not part.table)]
    unread = sorted(PurePosixPath(part.name).name for part in set(parts).difference(chosen))
    tables, remarks = {}, []
    for done, part in enumerate(chosen):
        share = part_of(progress, done / len(chosen), (done + 1) / len(chosen))
        shown_name = PurePosixPath(part.name).name
        with naming_file(shown_name):
            try:
                table = read_table(
                    part.path, structs.replace(options, member=part.member), progress=share, limits=limits
                )
            except NoRows:
                unread.append(shown_name)
            except InputError as error:
                # The vocabulary only adds names, and is often exported with quotes that no reader can follow.
                if part.table != CONCEPT:
                    raise
                no_names = Message("It is not read, so concepts go without their names.")
                remarks.append(about_file(shown_name, Message("%(text)s", text=[error.message, no_names])))
            else:
                table.options = options
                table.report.doubts = [doubt for doubt in table.report.doubts if doubt.option != "member"]
                table.report.details.pop("member", None)
                tables[part.name] = table
    if not any(table_with(table.frame) for table in tables.values()):
        if has_folder:
            raise lacking_tables(clinical)
        return None
    return Export(tables, [*remarks, *([left_out_note(unread)] if unread else [])])


def lacking_tables(wanted: Collection[str]) -> InputError:
    return InputError(
        "These are tables of OMOP, but none with rows is one that this kind of data is read from: %(tables)s.",
        tables=list(wanted),
    )


def _parts(name: str, path: Path, options: ReadOptions) -> Iterator[_Part]:
    if path.is_dir():
        found = list(islice(path.rglob("*"), MOST_FILES + 1))
        if len(found) > MOST_FILES:
            raise InputError("The folder holds more than %(most)s files. Name the files to read.", most=MOST_FILES)
        inside = sorted(file.relative_to(path).as_posix() for file in found if file.is_file())
        yield from (_Part(f"{name}/{each}", path / each) for each in inside if is_content(each))
    elif len(members := _members(path)) > 1 and any(map(table_named, members)) and options.member not in members:
        yield from (_Part(f"{name}/{member}", path, member) for member in members)
    else:
        yield _Part(name, path, options.member, is_loose=True)


def _members(path: Path) -> list[str]:
    """The files in an archive. What is no archive, or a damaged one, is left to the reader, which names the cause."""
    if not path.is_file():
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except DAMAGED_ARCHIVE:
        return []
    is_workbook = "mimetype" in names or "[Content_Types].xml" in names
    return [] if is_workbook or len(names) > MOST_FILES else sorted(set(filter(is_content, names)))
