"""A measure is a code in one unit. Each is modelled apart, and a patient's values of one are a series."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.order import seeded_hash
from scoring.values.distinct import distinct_values

FEWEST_VALUES = 20
_COMMON_ZERO = 1 / 4

Measure = tuple[str, str]
"""The code and the unit, whatever their letter case."""


def measure_of(code: str, unit: str) -> Measure:
    return code.casefold(), unit.casefold()


def measure_numbers(data: pd.DataFrame) -> tuple[np.ndarray, list[Measure]]:
    """Each row's position among the measures that occur."""
    (codes, code_names), (units, unit_names) = _folded(data, "code"), _folded(data, "unit")
    numbers, pairs = pd.factorize(codes * len(unit_names) + units)
    places = (divmod(pair, len(unit_names)) for pair in pairs.tolist())
    return numbers, [(code_names[code], unit_names[unit]) for code, unit in places]


def measures(data: pd.DataFrame) -> Iterator[tuple[Measure, np.ndarray]]:
    """Each measure with its rows that have a code and a number."""
    if "code" not in data or "value" not in data or not pd.api.types.is_numeric_dtype(data["value"]):
        raise InputError("The table needs the column “code”, and the column “value” with numbers.")
    numbers, names = measure_numbers(data)
    rows = np.flatnonzero(np.isfinite(numbers_in(data, "value")))
    numbers = numbers[rows].astype(np.min_scalar_type(len(names)))
    ends = np.cumsum(np.bincount(numbers, minlength=len(names)))
    for name, own in zip(names, np.split(rows[np.argsort(numbers, kind="stable")], ends), strict=False):
        if name[0] and len(own):
            yield name, own


def has_common_zero(values: np.ndarray) -> bool:
    """Whether 0 is too large a share of a measure's values to be a placeholder."""
    return bool(np.count_nonzero(values == 0) > _COMMON_ZERO * len(values))


def name_of(data: pd.DataFrame, row: int) -> str:
    code, unit = text_at(data, "code", row), text_at(data, "unit", row)
    return f"{code} ({unit})" if unit else code


def words_at(data: pd.DataFrame, row: int) -> str:
    """The row's code, name and unit as one text, in which its measure is recognised."""
    return " ".join(filter(None, (text_at(data, column, row) for column in ("code", "name", "unit"))))


def text_at(data: pd.DataFrame, column: str, row: int) -> str:
    return str(data[column].iat[row]) if column in data and pd.notna(data[column].iat[row]) else ""


def numbers_in(data: pd.DataFrame, column: str, absent: float = np.nan) -> np.ndarray:
    return data[column].to_numpy(float) if column in data else np.full(len(data), absent)


def patient_numbers(data: pd.DataFrame) -> np.ndarray:
    """A number for each row's patient. A row that names no patient is a patient of its own."""
    if "patient" not in data:
        return np.arange(len(data))
    if data["patient"].dtype == np.int64:
        return pd.factorize(data["patient"].to_numpy())[0]
    codes, names = distinct_values(data["patient"])
    unnamed = np.array([not name for name in names], bool)[codes]
    return np.where(unnamed, np.arange(len(data)) + len(names), codes)


def in_time_order(series: np.ndarray, times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Positions by series and time. Values of one time, or of none, are shuffled, so the file's order never counts."""
    ranks, distinct = pd.factorize(times, sort=True, use_na_sentinel=False)
    moments = series.astype(np.int64) * len(distinct) + ranks
    order = np.argsort(moments, kind="stable")
    repeats = np.diff(moments[order]) == 0
    tied = np.append(repeats, False) | np.append(False, repeats) if len(order) else repeats
    rows = order[tied]
    order[tied] = rows[np.lexsort((seeded_hash(values[rows].view(np.uint64), 0), moments[rows]))]
    return order


def _folded(data: pd.DataFrame, column: str) -> tuple[np.ndarray, list[str]]:
    if column not in data:
        return np.zeros(len(data), np.int64), [""]
    codes, values = distinct_values(data[column])
    positions, names = pd.factorize(np.array([value.casefold() for value in values], object))
    return positions[codes], list(names) or [""]
