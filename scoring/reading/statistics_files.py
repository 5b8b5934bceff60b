"""SPSS, Stata and SAS. The codes are read, and their labels are kept beside them."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa

from scoring.messages import InputError, Message, translatable
from scoring.reading.apart import answers_of
from scoring.reading.builder import TableBuilder
from scoring.reading.limits import Limits
from scoring.reading.options import ReadOptions, mendable_by
from scoring.reading.table import Known, KnownColumn, Report, Table

CATALOGUE = "SAS catalogue"
"""SAS keeps its value labels in a file of their own, which is read as a table of format, code and label."""

MOST_UNUSED_LABELS = 1_000
"""Of a variable with more labels than this, only those of the codes that occur are kept."""


class StatisticsFormat(NamedTuple):
    name: str
    reader: str
    """The function of pyreadstat."""
    signature: bytes


_FORMATS = (
    StatisticsFormat("SPSS", "read_sav", rb"\$FL[23]@\(#\)"),
    StatisticsFormat("Stata", "read_dta", rb"<stata_dta>|[\x68\x69\x6c\x6e-\x73][\x01\x02]\x01\x00"),
    StatisticsFormat("SAS", "read_sas7bdat", rb"\0{12}\xc2\xea\x81\x60"),
    StatisticsFormat("SAS transport", "read_xport", rb"HEADER RECORD\*{7}LIB"),
    StatisticsFormat(CATALOGUE, "read_sas7bcat", rb"\0{12}\xc2\xea\x81\x63"),
)
_TRANSPORT_RECORD_BYTES = 80
_DAMAGED = translatable(
    "The file of SPSS, Stata or SAS is damaged, cut short, or not in the encoding that it names. "
    "Save it again, or as CSV."
)


def statistics_format(start: bytes) -> StatisticsFormat | None:
    return next((kind for kind in _FORMATS if re.match(kind.signature, start, re.DOTALL)), None)


def read_statistics_file(
    file: IO[bytes], kind: StatisticsFormat, options: ReadOptions, limits: Limits, tick: Callable[[], None]
) -> Table:
    request = {"reader": kind.reader, "encoding": options.encoding}
    answers = answers_of(
        "print_statistics_file.py", file, request, size_limit="statistics_bytes", limits=limits, refusal=_DAMAGED
    )
    builder = TableBuilder(Report(kind.name), limits)
    with closing(answers), mendable_by("encoding", applies=bool(options.encoding)):
        if kind.name == CATALOGUE:
            builder.add_stream(enumerate((row for answer in answers for row in answer["rows"]), 1))
            return builder.finish(["format", "code", "label"])
        table = _table(answers, builder, tick)
    # A transport file does not say how many rows it has.
    if kind.reader == "read_xport" and file.tell() % _TRANSPORT_RECORD_BYTES:
        raise InputError(_DAMAGED)
    return table


def with_catalogue(table: Table, catalogue: Table) -> Table:
    """Give each variable of a SAS table the labels of its format."""
    labels: dict[str, dict[str, str]] = {}
    for name, code, label in catalogue.frame.itertuples(index=False):
        labels.setdefault(_format_name(name), {})[code] = label
    labelled = {
        name: replace(table.known.columns[name], value_labels=labels[shown])
        for name, shown in table.known.display_formats.items()
        if shown in labels
    }
    note = Message("Columns with value labels from the catalogue: %(count)s.", count=len(labelled))
    return replace(
        table,
        known=replace(table.known, columns=table.known.columns | labelled),
        report=replace(table.report, remarks=[*table.report.remarks, note]),
    )


def _format_name(display_format: str) -> str:
    """A SAS format without its width: SEX for sex8."""
    return display_format.upper().rstrip("0123456789.")


def _table(answers: Iterator[dict[str, Any]], builder: TableBuilder, tick: Callable[[], None]) -> Table:
    head = next(answers)
    variables, line = head["variables"], 1
    builder.limits.check("columns", len(variables))
    builder.limits.check("rows", head["rows"] or 0)
    builder.limits.check("cells", (head["rows"] or 0) * len(variables))
    missing: list[set[str]] = [set() for _ in variables]
    while columns := list(map(_column, islice(answers, len(variables)), missing)):
        tick()
        builder.add_columns(columns, np.arange(line, line + len(columns[0])))
        line += len(columns[0])
    table = builder.finish([variable["name"] for variable in variables])
    if len(table.frame.columns) != len(variables):
        raise InputError(_DAMAGED)
    known, formats = {}, {}
    for name, variable, unknown in zip(table.frame, variables, missing, strict=True):
        labels = variable["value_labels"]
        if len(labels) > MOST_UNUSED_LABELS:
            labels = {code: labels[code] for code in table.frame[name].unique() if code in labels}
        known[name] = KnownColumn(label=variable["label"], value_labels=labels, unknown=tuple(sorted(unknown - {""})))
        formats[name] = _format_name(variable["format"])
    if declaring := [name for name, column in known.items() if column.unknown]:
        table.report.remarks.append(
            Message("Codes that the file declares as missing are read so, in: %(columns)s.", columns=declaring[:30])
        )
    return replace(table, known=Known(known, display_formats=formats))


def _column(answer: dict[str, Any], missing: set[str]) -> pa.Array:
    missing.update(answer["missing"])
    return pa.DictionaryArray.from_arrays(
        pa.array(answer["codes"], pa.int32()), pa.array(answer["values"], pa.large_string())
    )
