"""Several files as tables, and as one table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.progress import Progress, part_of
from scoring.reading import KnownColumn, ReadOptions, Table
from scoring.reading.obds import merged_files
from scoring.reading.options import naming_file

_COLUMNS_NAMED = 30


def read_files(
    files: Mapping[str, Path],
    read: Callable[[str, Path, ReadOptions, Progress], Table],
    options: ReadOptions,
    progress: Progress,
    *,
    name_in_errors: bool,
) -> dict[str, Table]:
    """Read each file's table, and give it under the file's name."""
    tables = {}
    for done, (name, path) in enumerate(files.items()):
        shown_name = PurePath(name).name
        share = part_of(progress, done / len(files), (done + 1) / len(files))
        with naming_file(shown_name, applies=name_in_errors):
            tables[name] = read(shown_name, path, options, share)
    return tables


def joined(files: Mapping[str, Table]) -> Table:
    """Join the files' tables. They must agree in their columns, but a registry format leaves out unused fields."""
    tables = list(files.values())
    first, *others = tables
    if not others:
        return first
    events = [(PurePath(name).name, table.events) for name, table in files.items() if table.events]
    if len(events) == len(tables):
        return replace(merged_files(events), options=first.options)
    columns: dict[str, KnownColumn] = {}
    for file, table in files.items():
        if not are_parts_of_one(first, table):
            check_same_columns(list(first.frame), list(table.frame), file)
        for name, known in table.known.columns.items():
            columns[name] = _with_codes_of(columns.get(name, known), known, name, file)
    names = dict.fromkeys(name for table in tables for name in table.frame)
    return replace(
        first,
        frame=pd.DataFrame({name: _joined_column(tables, name) for name in names}, copy=False),
        lines=np.concatenate([table.lines for table in tables]),
        known=replace(first.known, columns=columns),
    )


def _joined_column(tables: Sequence[Table], name: str) -> pd.Series:
    """Categories stay categories: as text, a wide table would take many times the memory."""
    frames = [table.frame for table in tables]
    parts = [frame[name] if name in frame else pd.Series("", frame.index, "category") for frame in frames]
    if all(isinstance(part.dtype, pd.CategoricalDtype) for part in parts):
        return pd.Series(pd.api.types.union_categoricals(parts))
    return pd.concat([part.astype("str") for part in parts], ignore_index=True)


def are_parts_of_one(first: Table, other: Table) -> bool:
    is_same_format = first.report.format == other.report.format or bool(first.events and other.events)
    return (bool(first.known.coding) and is_same_format) or set(first.frame) == set(other.frame)


def _with_codes_of(known: KnownColumn, other: KnownColumn, name: str, file: str) -> KnownColumn:
    if are_recoded(known.value_labels, other.value_labels):
        raise InputError(
            "In %(file)s the labels of “%(name)s” stand for other codes than in the files before it. Code them alike.",
            file=PurePath(file).name,
            name=name,
        )
    unknown = tuple(sorted({*known.unknown, *other.unknown}))
    return replace(known, unknown=unknown, value_labels=other.value_labels | known.value_labels)


def are_recoded(labels: Mapping[str, str], others: Mapping[str, str]) -> bool:
    """Whether a code's label has gone to another code. A label that is only reworded changes nothing."""
    before = {label.casefold() for label in labels.values()}
    return any(
        code in labels and label.casefold() != labels[code].casefold() and label.casefold() in before
        for code, label in others.items()
    )


def check_same_columns(expected: Sequence[str], found: Sequence[str], file: str) -> None:
    shared = set(expected).intersection(found)
    gone, new = ([name for name in names if name not in shared] for names in (expected, found))
    if gone or new:
        raise InputError(
            "All files need the same columns, but those of %(file)s differ. Missing: %(gone)s. New: %(new)s.",
            file=PurePath(file).name,
            gone=first_names(gone) or "–",
            new=first_names(new) or "–",
        )


def first_names(names: list[str]) -> list[str]:
    return names if len(names) <= _COLUMNS_NAMED else [*names[:_COLUMNS_NAMED], f"… (+{len(names) - _COLUMNS_NAMED})"]
