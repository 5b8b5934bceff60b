"""How much a file may hold. Each limit lies above real use and is checked before the memory is spent."""

from dataclasses import dataclass

from scoring.messages import InputError, Message, translatable

MIB = 2**20
GIB = 2**30

_REFUSALS = {
    "file_bytes": translatable("The file is larger than %(limit)s bytes. Compress it, or export fewer records."),
    "unpacked_bytes": translatable("The file unpacks to more than %(limit)s bytes. Export fewer records."),
    "workbook_bytes": translatable("The workbook is larger than %(limit)s bytes. Save it as CSV."),
    "statistics_bytes": translatable("The file of SPSS, Stata or SAS is larger than %(limit)s bytes. Save it as CSV."),
    "rows": translatable("The file has more than %(limit)s rows. Export fewer records."),
    "columns": translatable("The file has more than %(limit)s columns. Export fewer columns."),
    "cells": translatable("The file has more than %(limit)s cells. Export fewer records or columns."),
    "cell_length": translatable("A cell holds more than %(limit)s characters. Shorten it, or leave its column out."),
    "row_bytes": translatable("A row is longer than %(limit)s bytes. Check that the file is a table."),
    "archives": translatable("The file is packed more than %(limit)s times over. Unpack it first."),
    "nesting": translatable("The XML is nested more than %(limit)s levels deep, which no registry format is."),
    "patient_bytes": translatable("One patient’s XML is longer than %(limit)s bytes. Check the export."),
    "header_length": translatable("A column’s name has more than %(limit)s characters. Check the header row."),
}


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 20 * GIB
    unpacked_bytes: int = 50 * GIB
    workbook_bytes: int = 256 * MIB
    statistics_bytes: int = 8 * GIB
    workbook_memory: int = 4 * GIB
    """For the process that reads a workbook, or a file of SPSS, Stata or SAS."""
    seconds_apart: int = 60
    seconds_apart_per_mib: int = 10
    """That process's computing time, which ends a library that a damaged file has sent into a loop."""
    rows: int = 20_000_000
    columns: int = 5_000
    cells: int = 10_000_000_000
    cell_length: int = 100_000
    header_length: int = 1_000
    row_bytes: int = 16 * MIB
    archives: int = 2
    nesting: int = 50
    patient_bytes: int = 16 * MIB

    def check(self, name: str, amount: int, line: int | None = None) -> None:
        limit = getattr(self, name)
        if amount <= limit:
            return
        if line is None:
            raise InputError(_REFUSALS[name], limit=limit)
        raise InputError("Line %(line)s: %(problem)s", line=str(line), problem=Message(_REFUSALS[name], limit=limit))
