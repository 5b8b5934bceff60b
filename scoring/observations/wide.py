"""Wide tables, which have a column for each code. Each filled cell becomes a row of a long one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts
from scoring.observations.columns import (
    ROLES,
    are_distinct_whole_numbers,
    are_long_ids,
    are_mostly_numbers,
    may_be_measure,
)
from scoring.reading import Table
from scoring.values import cells, headers
from scoring.values.distinct import distinct_values
from scoring.values.headers import Headers, header_words
from scoring.values.missing import without_markers
from scoring.values.roles import Columns, Roles

_SHARED = ("patient", "time", "age", "sex", "race", "reporter", "id")
WIDE_ROLES = Roles(
    {role: ROLES.labels[role] for role in _SHARED},
    required=(),
    advice="",
    headers={role: own for role, own in ROLES.headers.items() if role in _SHARED}
    | {"patient": headers.PATIENT | Headers(ROLES.headers["patient"].names)},
    barred={"time": ROLES.barred["time"] | Headers(words="thromb|bleeding|clotting|refill|reaction")},
)
"""The roles of the columns that all values of a row share."""

_UNIT_WORDS = ("unit", "units", "uom", "einheit")
_SAMPLE_ROWS = 2_000
_EXPLAINED = 0.6
"""The share of a column's variance that a column of codes explains, and a ward or a device does not."""


def measure_columns(frame: pd.DataFrame, columns: Columns) -> list[str]:
    """The columns of numbers that play no role, and are no ids, dates, places or sums of money."""
    free = [name for name in frame if name not in columns.values() and may_be_measure(name)]
    filled = {name: _some_filled(frame[name]) for name in free}
    return [
        name for name, values in filled.items() if values and are_mostly_numbers(values) and not _is_id(name, values)
    ]


def proposed_wide(frame: pd.DataFrame, chosen: Columns, as_long: Columns) -> tuple[Columns, list[str]] | None:
    """The shared columns and the measures, if the table is wide. `as_long` are its columns if it is not."""
    if len(frame) < 2 or _is_named_long(frame, as_long) or any(chosen[role] for role in chosen.keys() - set(_SHARED)):
        return None
    columns = WIDE_ROLES.propose(frame, chosen)
    if "patient" not in columns and "id" in columns.keys() - chosen.keys() and not frame[columns["id"]].is_unique:
        columns["patient"] = columns.pop("id")
    measures = measure_columns(frame, columns)
    if len(measures) < (2 if "code" in as_long else 1):
        return None
    sample = frame.iloc[:: len(frame) // _SAMPLE_ROWS + 1]
    used = {*measures, *columns.values(), *_unit_columns(frame, measures).values()}
    others = [name for name in frame if name not in used]
    # A long table has few columns of numbers: its results, and perhaps their reference limits.
    if len(measures) <= 4 and any(_tells_apart(sample[other], sample[name]) for other in others for name in measures):
        return None
    return columns, measures


def as_long(table: Table, columns: Columns, measures: Sequence[str]) -> tuple[Table, Columns, np.ndarray]:
    """The long table, its columns, and the row that each of its rows came from."""
    frame = table.frame
    values = [cells.texts(frame[name]) for name in measures]
    filled = [np.flatnonzero(column != "") for column in values]
    order = np.argsort(np.concatenate(filled), kind="stable")
    rows, codes = np.concatenate(filled)[order], np.repeat(np.arange(len(measures)), list(map(len, filled)))[order]

    def of_filled(by_measure: list[pd.Categorical]) -> pd.Categorical:
        starts = np.cumsum([0, *(len(column.categories) for column in by_measure)])
        positions = [column.codes[own] + start for column, own, start in zip(by_measure, filled, starts, strict=False)]
        texts = [text for column in by_measure for text in column.categories]
        return cells.categories(np.concatenate(positions)[order], texts)

    long = {role: cells.texts(frame[name]).take(rows) for role, name in columns.items()}
    long |= {"code": cells.categories(codes, list(measures)), "value": of_filled(values)}
    if units := _unit_columns(frame, measures):
        blank = cells.blank(len(frame))
        long["unit"] = of_filled([cells.texts(frame[units[name]]) if name in units else blank for name in measures])
    if "patient" not in long:
        # The values of a row belong together all the same.
        long["patient"] = long["id"] if "id" in long else _row_names(values).take(rows)
    parts = pd.DataFrame(long)
    if "id" in long:
        ids = parts["id"].astype("str")
        parts["id"] = (ids + "/" + parts["code"].astype("str")).where(ids != "", "")
    return replace(table, frame=parts, lines=table.lines[rows]), {role: role for role in long}, rows


def _is_named_long(frame: pd.DataFrame, as_long: Columns) -> bool:
    """Whether a header names the values, or names codes of which the table has several."""
    code, value = as_long.get("code", ""), as_long.get("value", "")
    has_codes = ROLES.headers["code"].rank_by_name(code) is not None and (
        code not in frame or frame[code].nunique() > 1
    )
    return has_codes or ROLES.headers["value"].rank_by_name(value) is not None


def _is_id(header: str, values: list[str]) -> bool:
    """Whether a column holds ids. “vitalid” ends as “lipid” does, so the values decide."""
    return are_long_ids(values) or (header.casefold().endswith("id") and are_distinct_whole_numbers(values))


def _some_filled(column: pd.Series) -> list[str]:
    filled = column[column != ""]
    return list(filter(None, without_markers(filled.iloc[:: len(filled) // 200 + 1].tolist())))


def _unit_columns(frame: pd.DataFrame, measures: Sequence[str]) -> dict[str, str]:
    """By measure, the column of its units, as “CRP unit” is for “CRP”."""
    by_words = {header_words(name): name for name in measures}
    split = {name: header_words(name).rpartition(" ") for name in frame}
    return {
        by_words[start]: name for name, (start, _, last) in split.items() if last in _UNIT_WORDS and start in by_words
    }


def _tells_apart(groups: pd.Series, results: pd.Series) -> bool:
    """Whether the groups explain most of the variance of the results' ranks, as codes do."""
    ranks = pd.to_numeric(results.astype("str").str.replace(",", "."), errors="coerce").rank()
    positions, names = distinct_values(groups)
    within = ranks - ranks.groupby(positions).transform("mean")
    return bool(len(names) <= len(groups) / 5 and within.var() < (1 - _EXPLAINED) * ranks.var())


def _row_names(values: list[pd.Categorical]) -> pd.Categorical:
    """Names that rest on what a row holds, and so stay when the rows of the next file are in another order."""
    keys = np.zeros(len(values[0]), np.uint64)
    for column in values:
        keys = keys * np.uint64(31) + hash_texts(pd.Series(column.categories))[column.codes]
    return cells.as_text(keys >> np.uint64(12), "row {:x}".format)
