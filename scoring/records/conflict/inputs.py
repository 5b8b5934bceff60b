"""What the conflict detector sees of a table, and how a reason names a record's own value."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.records import quoting
from scoring.records.cleaning import as_scored, tnm_variables, with_tnm_apart
from scoring.records.conflict import phrases
from scoring.records.conflict.columns import Reading
from scoring.records.conflict.excuses import excused_cells
from scoring.records.conflict.layout import CODES_PER_TABLE, Layout
from scoring.records.encoding import columns_by_name
from scoring.records.intervals import Interval, intervals
from scoring.records.settings import RecordSettings
from scoring.values.coded import Coded

MOST_CORE = 64
"""One group's networks take at most so many columns with a meaning."""


@dataclass(frozen=True)
class Inputs:
    variables: pd.DataFrame
    """The scored columns but the derived ones, with T, N and M apart, and each date as its interval."""
    records: pd.DataFrame
    """The cleaned records, whose values a reason quotes."""
    intervals: dict[str, Interval] = field(default_factory=dict)
    context: frozenset[str] = frozenset()
    """The variables that may explain a value, but are never at fault."""
    core: frozenset[str] = frozenset()
    """The variables that have a meaning, as far as one group can hold them."""
    readings: dict[str, Reading] = field(default_factory=dict)
    settings: RecordSettings | None = None

    @classmethod
    def of(cls, data: pd.DataFrame, settings: RecordSettings | None) -> Self:
        """Without settings, every column of `data` is a clinical variable."""
        if settings is None:
            named = pd.DataFrame(columns_by_name(data), copy=False)
            return cls(named, named)
        spans = intervals(data, settings)
        scored = as_scored(data, settings).drop(columns=settings.with_role("derived"), errors="ignore")
        days = pd.DataFrame({name: span.as_text() for name, span in spans.items()}, index=data.index)
        variables = pd.concat([with_tnm_apart(scored, settings), days], axis="columns")
        columns = {name: name for name in variables} | tnm_variables(settings)
        context = set(settings.with_role("context"))
        core = _leading(settings)
        readings: dict[str, Reading] = dict.fromkeys(settings.named("variable"), "codes")
        readings |= dict.fromkeys(spans, "numbers")
        return cls(
            variables,
            data,
            spans,
            context=frozenset(name for name, column in columns.items() if column in context),
            core=frozenset(name for name, column in columns.items() if column in core),
            readings=readings,
            settings=settings,
        )

    @cached_property
    def excused(self) -> dict[str, np.ndarray]:
        """For some variables, whether each record's value is known to be right, however rare it is."""
        return excused_cells(self.records, self.settings) if self.settings else {}

    @property
    def without_meaning(self) -> set[str]:
        """The variables that no other is worked out from, and that excuse none."""
        if self.settings is None:
            return set()
        return set(self.variables).difference(self.settings.with_any_meaning)

    def for_screening(self) -> Self:
        """The intervals to unrelated dates would all go together, and with the year, since they share their origin."""
        unexplained = {name: span for name, span in self.intervals.items() if name not in self.core}
        moved = {name: span.without_unrelated_origin() for name, span in unexplained.items()}
        days = {name: span.as_text() for name, span in moved.items() if span is not unexplained[name]}
        return replace(self, variables=self.variables.assign(**days))

    def layout(self, names: list[str], codes: int = CODES_PER_TABLE) -> Layout:
        return Layout.of(self.variables[names], self.context, self.readings, codes)

    def own_values(self, name: str) -> "OwnValues":
        if span := self.intervals.get(name):
            return OwnValues(name, span.end, span)
        return OwnValues(name, Coded.of((self.records if name in self.records else self.variables)[name]))


def _leading(settings: RecordSettings) -> set[str]:
    """The core columns. Where they are too many for one network, the first of each meaning and kind."""
    core = settings.core
    if len(core) <= MOST_CORE:
        return core
    columns = [column for column in settings.columns if column.name in core and column.role != "derived"]
    return set({(column.meaning, column.staging, column.part): column.name for column in reversed(columns)}.values())


@dataclass(frozen=True)
class OwnValues:
    """What each record holds in one variable, as an expert sees it."""

    name: str
    cells: Coded
    interval: Interval | None = None

    @property
    def keys(self) -> np.ndarray:
        """A number for each record, equal where the phrases are."""
        keys = self.cells.codes.astype(np.int64)
        return keys * len(self.interval.origin.values) + self.interval.origin.codes if self.interval else keys

    def phrase(self, row: int) -> Message:
        value = self.cells.values[self.cells.codes[row]]
        if (span := self.interval) and value:
            origin_day = span.origin.values[span.origin.codes[row]]
            return phrases.of_date(span.end_fields, value, span.origin_fields, origin_day)
        return quoting.of_value(self.name, value)
