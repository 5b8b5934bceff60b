"""The columns of cleaned records as relations read them: as codes, numbers or dates, without the codes for unknown."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.hashing import scramble
from scoring.oncology import notation
from scoring.records.encoding import columns_by_name, finite_numbers
from scoring.records.settings import Column, RecordSettings
from scoring.records.understood import ESTIMATED, Understood, date_in
from scoring.values import dates
from scoring.values.coded import Coded, combine

MISSING = -1
Scale = Literal["code", "number", "date"]

_YEARS = (1850, 2100)
_SENTINEL = re.compile(r"9+[5-9]|99+\d|9*88+|777+|999+\.9+|-[19]|-99+\d?")
"""The shapes in which registries write “not known” or “does not apply” among numbers."""
_SENTINEL_DAYS = ("1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "2099-12-31")
_HEAP = 5
"""A value of such a shape is a code if it is this many times as common as the nearest other values, …"""
_GAP = 1.15
"""… or this many times the greatest of them."""


class Reading(NamedTuple):
    """How a column is read. It is settled in fitting, so that every batch is read alike."""

    name: str
    scale: Scale
    unknown: tuple[str, ...]
    is_context: bool
    fields: tuple[str, ...]
    """The column, and the month and the day of a split date. A reason that quotes the value names them all."""


class Variable(NamedTuple):
    reading: Reading
    codes: np.ndarray
    """Each record's position in `values`, or `MISSING`."""
    values: list[str]
    """Sorted, so that no code depends on the order of the records."""
    bounds: np.ndarray
    """In two rows, the least and the greatest number or day that each value can mean, or NaN. `MISSING` comes last."""

    @property
    def low(self) -> np.ndarray:
        return self.bounds[0].take(self.codes)

    @property
    def high(self) -> np.ndarray:
        return self.bounds[1].take(self.codes)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @property
    def is_exact(self) -> bool:
        """Whether hardly any value is a partial date."""
        return bool(self.counts @ (self.bounds[0] < self.bounds[1])[:-1] <= len(self.codes) / 100)

    def value(self, row: int) -> str:
        return self.values[self.codes[row]]

    def positions_in(self, known: Iterable[str]) -> np.ndarray:
        """Each record's position among the distinct `known` values, or `MISSING`."""
        positions = {value: position for position, value in enumerate(known)}
        return np.array([*(positions.get(value, MISSING) for value in self.values), MISSING])[self.codes]

    def take(self, rows: np.ndarray | slice) -> Self:
        return self._replace(codes=self.codes[rows])


Variables = Mapping[str, Variable]


def columns_read(settings: RecordSettings) -> list[Column]:
    """What is scored, and the dates. The month and the day of a split date are read with its year.

    An age that was worked out from the dates, and for which their interval stands, would only repeat their relations.
    """
    repeating = {age.name for age in settings.derived_ages}.intersection(settings.with_role("derived"))
    shown = (column for column in settings.shown if column.name not in repeating)
    wanted = (column for column in shown if column.use != "unscored" or column.why == "date")
    return [column for column in wanted if column.part == "year" or not column.is_date_part]


def learn_variables(data: pd.DataFrame, settings: RecordSettings) -> dict[str, Variable]:
    """Read the columns, and settle each one's scale and codes for unknown."""
    variables = {}
    for column in columns_read(settings):
        scale = _declared_scale(column)
        coded = _coded(data, column, settings)
        fields = date_in(column.name, settings).fields
        unknown = _SENTINEL_DAYS if scale == "date" else ()
        variable = _variable(coded, Reading(column.name, scale, unknown, column.role == "context", fields))
        reading = _reading_of_numbers(variable, column) if scale == "number" else variable.reading
        variables[column.name] = variable if reading == variable.reading else _variable(coded, reading)
    return variables


def read_variables(data: pd.DataFrame, readings: Iterable[Reading], settings: RecordSettings) -> dict[str, Variable]:
    return {each.name: _variable(_coded(data, settings.column(each.name), settings), each) for each in readings}


def take(variables: Variables, rows: np.ndarray) -> dict[str, Variable]:
    return {name: variable.take(rows) for name, variable in variables.items()}


def sample_rows(variables: Variables, size: int, seed: int) -> np.ndarray:
    """At most `size` records in a random order, which depends on their values and not on their order in the file."""
    keys = np.zeros(1, np.uint64)
    for variable in variables.values():
        keys = scramble(keys + (variable.codes + 2).astype(np.uint64))
    return np.random.default_rng(seed).permutation(np.argsort(keys))[:size]


def _declared_scale(column: Column) -> Scale:
    if column.holds_dates or column.is_date_part:
        return "date"
    return "number" if column.use == "number" or column.meaning in notation.MEANINGS_OF_NUMBERS else "code"


def _coded(data: pd.DataFrame, column: Column, settings: RecordSettings) -> Coded:
    if not (column.meaning.endswith("_date") and any(other.part for other in settings.with_meaning(column.meaning))):
        return Coded.of(data[column.name])
    source = date_in(column.name, settings)
    columns_by_name(data, source.columns)
    understood = Understood(data)
    # What gives no date, such as the year 205, stays as it is written, and so breaks the column's format.
    days, cells = understood.values(source), understood.values(column.name)
    return combine(lambda day, written: "" if day == ESTIMATED else day or written, days, cells)


def _variable(coded: Coded, reading: Reading) -> Variable:
    values = sorted(set(coded.values) - {"", *reading.unknown})
    positions = {value: position for position, value in enumerate(values)}
    # The type leaves room to count from `MISSING`.
    narrowest = np.min_scalar_type(-len(values) - 3)
    codes = np.array([positions.get(value, MISSING) for value in coded.values], narrowest).take(coded.codes)
    if reading.scale == "date":
        return Variable(reading, codes, values, _day_bounds([*values, ""]))
    return Variable(reading, codes, values, np.broadcast_to(finite_numbers([*values, ""]), (2, len(values) + 1)))


def _day_bounds(values: list[str]) -> np.ndarray:
    """Days since 1970. A date that is known to the month or the year spans all of it."""
    written = np.array([dates.day_range(value)[0] for value in values], object)
    first = pd.to_datetime(written, format="%Y-%m-%d", errors="coerce", cache=False).to_numpy().astype("M8[D]")
    lengths = np.array(list(map(len, values)))
    after = first + 1
    for length, unit in ((len("2024"), "M8[Y]"), (len("2024-12"), "M8[M]")):
        after[lengths == length] = first[lengths == length].astype(unit) + 1
    return (np.stack([first, after - 1]) - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def _reading_of_numbers(variable: Variable, column: Column) -> Reading:
    """With the column's codes for unknown, and as dates if the other numbers are years."""
    declared = [value for value in variable.values if column.meaning and notation.is_unknown(value, column.meaning)]
    unknown = tuple(sorted({*declared, *_sentinels(variable)}))
    return variable.reading._replace(scale="date" if _holds_years(variable, unknown) else "number", unknown=unknown)


def _sentinels(variable: Variable) -> list[str]:
    """The numbers such as 999 that stand apart from the others, by a gap or by how common they are."""
    numbers, counts = variable.bounds[0][:-1], variable.counts
    is_shaped = np.array(list(map(_SENTINEL.fullmatch, variable.values)), bool)
    is_ordinary = ~is_shaped & ~np.isnan(numbers)
    if not is_ordinary.any():
        return []
    ordinary, ordinary_counts = numbers[is_ordinary], counts[is_ordinary]

    def stands_apart(position: int) -> bool:
        number = numbers[position]
        nearest = np.argsort(np.abs(ordinary - number), kind="stable")[:2]
        is_beyond = number > _GAP * ordinary.max() if number > 0 else ordinary.min() >= 0
        return is_beyond or counts[position] >= _HEAP * ordinary_counts[nearest].max()

    return [variable.values[position] for position in np.flatnonzero(is_shaped).tolist() if stands_apart(position)]


def _holds_years(variable: Variable, unknown: tuple[str, ...]) -> bool:
    numbers, counts = variable.bounds[0][:-1], variable.counts
    is_year = (numbers >= _YEARS[0]) & (numbers <= _YEARS[1]) & (numbers % 1 == 0)
    known = counts.sum() - sum(counts[variable.values.index(value)] for value in unknown)
    return bool(counts[is_year].sum() > 0.98 * known)
