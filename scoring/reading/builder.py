"""Collects batches of rows as small integer codes, and makes the table from them."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scoring.messages import InputError, Message, translatable
from scoring.reading.limits import Limits
from scoring.reading.options import NoRows
from scoring.reading.table import LONG_TEXT_BYTES, Report, Table

Batch = tuple[np.ndarray, pa.Array]
"""One column's cells in a run of rows: each cell's position among the distinct values, and those values."""

CELLS_AT_ONCE = 500_000

_EMPTY = pa.array([""], pa.large_string())


class TableBuilder:
    def __init__(self, report: Report, limits: Limits) -> None:
        self.report = report
        self.limits = limits
        self._columns: list[list[Batch]] = []
        self._lines: list[np.ndarray] = []
        self._empty_lines: list[np.ndarray] = []
        self._rows = 0

    def add_stream(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Add rows that come one at a time, each with its line."""
        batch: list[Sequence[str]] = []
        lines: list[int] = []
        for line, cells in rows:
            batch.append(cells)
            lines.append(line)
            if len(batch) * len(cells) >= CELLS_AT_ONCE:
                self.add_rows(batch, lines)
                batch, lines = [], []
        self.add_rows(batch, lines)

    def add_rows(self, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> None:
        self.limits.check("columns", max(map(len, rows), default=0))
        columns = [pa.array(cells, pa.large_string()) for cells in zip_longest(*rows, fillvalue="")]
        self.add_columns(columns, np.asarray(lines, np.int64))

    def add_columns(self, columns: Sequence[pa.Array], lines: np.ndarray) -> None:
        """Add a run of rows. It may have more or fewer columns than the runs before it."""
        self._rows += len(lines)
        self.limits.check("rows", self._rows)
        self.limits.check("columns", len(columns))
        self.limits.check("cells", self._rows * max(len(columns), len(self._columns)))
        batches = [self._encoded(column, lines) for column in columns]
        filled = np.zeros(len(lines), bool)
        for codes, values in batches:
            if not filled.all():
                filled |= _is_filled(values)[codes]
        if not filled.all():
            self._empty_lines.append(lines[~filled].astype(np.int32))
            lines, batches = lines[filled], [_only(filled, batch) for batch in batches]
        if len(lines):
            self._append(batches, lines)

    def finish(self, names: Sequence[str]) -> Table:
        if not self._lines:
            raise NoRows("The file has no rows of data. Export it again with its records.")
        self.limits.check("columns", len(names))
        self.limits.check("header_length", max(map(len, names), default=0))
        self._widen(len(names))
        names = [*names, *[""] * (len(self._columns) - len(names))]
        cells = {position: _joined(self._columns.pop(0)) for position in range(len(names))}
        for position, name in enumerate(names):
            if not name.strip() and not cells[position].str.strip().ne("").any():
                del cells[position]
        if len(cells) < len(names):
            self.report.remarks.append(Message("Empty columns left out: %(count)s.", count=len(names) - len(cells)))
        if self._empty_lines:
            empty = np.concatenate(self._empty_lines)
            self.report.leave_out(translatable("Empty rows: %(count)s (line %(lines)s)."), empty)
        unique = self._unique_names({position: names[position] for position in cells})
        frame = pd.DataFrame(dict(zip(unique, cells.values(), strict=True)), copy=False)
        lines = np.concatenate(self._lines)
        if (repeats := _header_repeats(frame, [names[position] for position in cells])).any():
            self.report.leave_out(translatable("Repeats of the header: %(count)s (line %(lines)s)."), lines[repeats])
            frame, lines = _without(frame, repeats), lines[~repeats]
        self.report.kept = len(frame)
        return Table(frame, lines, self.report)

    def _encoded(self, column: pa.Array, lines: np.ndarray) -> Batch:
        encoded = pc.dictionary_encode(column)
        codes, values = encoded.indices.to_numpy(), encoded.dictionary.cast(pa.large_string())
        lengths = pc.utf8_length(values).to_numpy()
        if lengths.max(initial=0) > self.limits.cell_length:
            self.limits.check("cell_length", lengths.max(), lines[lengths[codes].argmax()])
        if (binary := pc.match_substring(values, "\0").to_numpy(zero_copy_only=False)).any():
            raise InputError("Line %(line)s holds binary data.", line=str(lines[binary[codes].argmax()]))
        return codes.astype(np.min_scalar_type(len(values))), values

    def _append(self, batches: list[Batch], lines: np.ndarray) -> None:
        self._widen(len(batches))
        for column, batch in zip_longest(self._columns, batches, fillvalue=None):
            column.append(batch or _blank(len(lines)))  # type: ignore[union-attr]
        self._lines.append(lines)

    def _widen(self, width: int) -> None:
        before = sum(map(len, self._lines))
        self._columns += [[_blank(before)] if before else [] for _ in range(width - len(self._columns))]

    def _unique_names(self, written: dict[int, str]) -> list[str]:
        wanted = {position: _tidy(name) or f"column_{position + 1}" for position, name in written.items()}
        reserved, names = set(wanted.values()), dict[str, None]()
        for position, name in wanted.items():
            unique, copy = name, 1
            while unique in names or (copy > 1 and unique in reserved):
                copy += 1
                unique = f"{name} ({copy})"
            if copy > 1:
                self.report.remarks.append(
                    Message(
                        "The header “%(name)s” is repeated in column %(position)s, which is now called “%(unique)s”.",
                        name=name,
                        position=position + 1,
                        unique=unique,
                    )
                )
            names[unique] = None
        return list(names)


def _tidy(header: str) -> str:
    return unicodedata.normalize("NFC", " ".join(header.replace("\0", " ").split()))


def _header_repeats(frame: pd.DataFrame, names: list[str]) -> np.ndarray:
    """Exports that were joined end to end repeat their header."""
    repeats = np.full(len(frame), len(names) > 1)
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if repeats.any():
            repeats &= (cells == name).to_numpy()
    return repeats & ~repeats.all()


def _without(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    kept = frame[~rows].reset_index(drop=True)
    return kept.apply(lambda cells: cells.cat.remove_unused_categories() if cells.dtype == "category" else cells)


def _is_filled(values: pa.Array) -> np.ndarray:
    return pc.binary_length(pc.utf8_trim_whitespace(values)).to_numpy() > 0


def _blank(rows: int) -> Batch:
    return np.broadcast_to(np.uint8(0), rows), _EMPTY


def _only(rows: np.ndarray, batch: Batch) -> Batch:
    used, codes = np.unique(batch[0][rows], return_inverse=True)
    return codes.astype(batch[0].dtype), batch[1].take(used)


def _seldom_repeats(batches: list[Batch]) -> bool:
    """Whether joining the column's values would cost more memory than it could save, as for ids and notes."""
    rows, distinct_bytes = sum(len(codes) for codes, _ in batches), sum(values.nbytes for _, values in batches)
    if sum(len(values) for _, values in batches) > 0.9 * rows:
        return True
    all_bytes = (pc.binary_length(values).to_numpy()[codes].sum() for codes, values in batches)
    return distinct_bytes > LONG_TEXT_BYTES * rows and 4 * distinct_bytes > sum(all_bytes)


def _joined(batches: list[Batch]) -> pd.Series:
    """The batches are used up."""
    if _seldom_repeats(batches):
        batches.reverse()
        chunks = [values.take(codes) for codes, values in (batches.pop() for _ in range(len(batches)))]
        return pd.Series(pa.chunked_array(chunks), dtype="str")
    merged = pc.dictionary_encode(pa.concat_arrays([values for _, values in batches]))
    positions = merged.indices.to_numpy().astype(np.min_scalar_type(-len(merged.dictionary) - 1))
    starts = np.cumsum([0, *(len(values) for _, values in batches)])
    codes = np.concatenate([positions[start:][codes] for start, (codes, _) in zip(starts, batches, strict=False)])
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(merged.dictionary, dtype="str"), validate=False))
