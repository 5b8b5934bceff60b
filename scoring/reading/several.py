"""Several files as tables, and as one table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scoring.messages import InputError, Message
from scoring.progress import Progress, Tell, part_of
from scoring.reading import Ambiguous, Limits, ReadOptions, Table, read_table

_COLUMNS_NAMED = 30


def read_tables(
    paths: Sequence[Path],
    options: ReadOptions,
    progress: Progress,
    tell: Tell,
    limits: Limits | None = None,
    read: Callable[..., Table] = read_table,
) -> list[Table]:
    tables = []
    for done, path in enumerate(paths):
        try:
            share = part_of(progress, done / len(paths), (done + 1) / len(paths))
            table = read(path, options, progress=share, limits=limits)
        except Ambiguous as error:
            raise Ambiguous(
                "%(file)s: %(text)s", option=error.option, choices=error.choices, file=path.name, text=error.message
            ) from None
        except InputError as error:
            raise InputError("%(file)s: %(text)s", file=path.name or str(path), text=error.message) from None
        tell(Message("Records read from %(file)s: %(count)s.", file=path.name, count=len(table.frame)))
        for note in table.report.notes:
            tell(note)
        tables.append(table)
    return tables


def joined(tables: Sequence[Table], paths: Sequence[Path]) -> Table:
    """A registry format leaves out the fields that a file does not use. Plain tables must agree in their columns."""
    first, *others = tables
    if not others:
        return first
    for table, path in zip(others, paths[1:], strict=True):
        if not (first.known.coding and table.report.format == first.report.format):
            check_same_columns(list(first.frame), list(table.frame), path)
    meanings = {meaning: name for table in reversed(tables) for meaning, name in table.known.meanings.items()}
    return replace(
        first,
        frame=pd.concat([table.frame.astype(str) for table in tables], ignore_index=True).fillna(""),
        lines=np.concatenate([table.lines for table in tables]),
        known=replace(first.known, meanings=meanings),
    )


def check_same_columns(expected: Sequence[str], found: Sequence[str], path: Path) -> None:
    gone, new = [name for name in expected if name not in found], [name for name in found if name not in expected]
    if gone or new:
        raise InputError(
            "All files need the same columns, but those of %(file)s differ. Missing: %(gone)s. New: %(new)s.",
            file=path.name,
            gone=first_names(gone) or "–",
            new=first_names(new) or "–",
        )


def first_names(names: list[str]) -> list[str]:
    return names if len(names) <= _COLUMNS_NAMED else [*names[:_COLUMNS_NAMED], f"… (+{len(names) - _COLUMNS_NAMED})"]
