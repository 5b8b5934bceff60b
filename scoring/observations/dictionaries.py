"""A file that lists the names of codes, such as MIMIC's d_labitems or i2b2's concept_dimension."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from scoring.messages import Message
from scoring.observations.columns import BY_HEADERS
from scoring.reading import Table
from scoring.values import cells


def with_names(files: Mapping[str, Table]) -> dict[str, Table]:
    """The tables of values, each with the names that a dictionary among the files has for its codes."""
    tables = dict(files)
    for file, dictionary in files.items() if len(files) > 1 else ():
        columns = BY_HEADERS.propose(dictionary.frame)
        if not {"code", "name"} <= columns.keys() or not columns.keys().isdisjoint({"value", "patient"}):
            continue
        code, name = columns["code"], columns["name"]
        if unnamed := [other for other, table in tables.items() if code in table.frame and name not in table.frame]:
            names = dict(zip(cells.names(dictionary.frame[code]), cells.names(dictionary.frame[name]), strict=True))
            remark = Message("The names of the codes are taken from %(file)s.", file=PurePath(file).name)
            tables |= {other: _named(tables[other], code, name, names, remark) for other in unnamed}
            del tables[file]
    return tables


def _named(table: Table, code: str, name: str, names: Mapping[str, str], remark: Message) -> Table:
    table.report.remarks.append(remark)
    return replace(table, frame=table.frame.assign(**{name: cells.looked_up(cells.names(table.frame[code]), names)}))
