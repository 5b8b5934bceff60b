"""Several files as tables, and as one table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from scoring.messages import InputError, Message
from scoring.progress import Progress, part_of
from scoring.reading import ReadOptions, Table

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
        try:
            share = part_of(progress, done / len(files), (done + 1) / len(files))
            tables[name] = read(shown_name, path, options, share)
        except InputError as error:
            if name_in_errors:
                error.message = Message("%(file)s: %(text)s", file=shown_name, text=error.message)
                error.args = (error.message.render(),)
            raise
    return tables


def joined(files: Mapping[str, Table]) -> Table:
    """Join the files' tables. They must agree in their columns, but a registry format leaves out unused fields."""
    tables = list(files.values())
    first, *others = tables
    if not others:
        return first
    for name, table in files.items():
        if not (first.known.coding and table.report.format == first.report.format):
            check_same_columns(list(first.frame), list(table.frame), name)
    columns = {name: known for table in tables for name, known in table.known.columns.items()}
    return replace(
        first,
        frame=pd.concat([table.frame.astype(str) for table in tables], ignore_index=True).fillna(""),
        lines=np.concatenate([table.lines for table in tables]),
        known=replace(first.known, columns=columns),
    )


def check_same_columns(expected: Sequence[str], found: Sequence[str], file: str) -> None:
    gone, new = [name for name in expected if name not in found], [name for name in found if name not in expected]
    if gone or new:
        raise InputError(
            "All files need the same columns, but those of %(file)s differ. Missing: %(gone)s. New: %(new)s.",
            file=PurePath(file).name,
            gone=first_names(gone) or "–",
            new=first_names(new) or "–",
        )


def first_names(names: list[str]) -> list[str]:
    return names if len(names) <= _COLUMNS_NAMED else [*names[:_COLUMNS_NAMED], f"… (+{len(names) - _COLUMNS_NAMED})"]
