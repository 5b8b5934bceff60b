"""Exports with a file for each type of entry, such as diagnoses.csv and medications.csv."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from scoring.messages import Message
from scoring.reading import Table
from scoring.values import cells
from scoring.values.roles import Columns
from scoring.visits.columns import ROLES, type_of_file
from scoring.visits.table import JUDGED

_FILE_TYPE = "file_type"


def with_types_of_files(files: Mapping[str, Table]) -> dict[str, Table]:
    """Where files without a column of types are named for one, make them parts of one long table."""
    proposed = {file: ROLES.propose(table.frame) for file, table in files.items()}
    types = {file: type_of_file(file) for file, columns in proposed.items() if "type" not in columns}
    if not all(types.values()) or set(types.values()).isdisjoint(JUDGED):
        return dict(files)
    proposed |= {file: proposed[file] | {"type": _FILE_TYPE} for file in types}
    roles = _shared_headers(list(proposed.values()))
    every_header = dict.fromkeys([*(name for table in files.values() for name in table.frame), *roles.values()])
    parts = {}
    for file, table in files.items():
        frame = table.frame
        if file in types:
            frame = frame.assign(**{_FILE_TYPE: cells.blank(len(frame), types[file])})
            table.report.remarks.append(
                Message("The type of entry is taken from the name of %(file)s.", file=PurePath(file).name)
            )
        frame = frame.assign(**{roles[role]: frame[name] for role, name in proposed[file].items() if role in roles})
        frame = frame.assign(**{name: cells.blank(len(frame)) for name in every_header if name not in frame})
        parts[file] = replace(
            table, frame=frame, known=replace(table.known, roles=dict.fromkeys(ROLES.labels, "") | roles)
        )
    return parts


def _shared_headers(proposed: list[Columns]) -> Columns:
    """Each role's header in all files, such as “ICD | ATC”. The ids of several files' rows would repeat."""
    headers = {role: sorted({columns[role] for columns in proposed if role in columns}) for role in ROLES.labels}
    if len(proposed) > 1:
        del headers["id"]
    return {role: " | ".join(names) for role, names in headers.items() if names}
