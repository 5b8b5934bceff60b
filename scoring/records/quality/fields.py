"""A table's columns as the search for breaks takes them: each with a few values that are worth a sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as replace_struct
from scipy.special import rel_entr

from scoring.evaluation.breaks import Cases, Field
from scoring.evaluation.breaks.cases import cross_table, explained_share
from scoring.messages import translatable
from scoring.records.binning import binned
from scoring.records.cleaning import as_scored, with_tnm_apart
from scoring.records.settings import Column, RecordSettings
from scoring.values.coded import Coded, combine
from scoring.values.numbers import as_floats

MOST_VALUES = 40
NUMBER_BINS = 5
HEAPED = 0.03
"""A number that this share of the records has, as 0 or 999 may, is a value of its own and joins no bin."""
NEGATIVE = "< 0"
RARE = translatable("(a rare value)")
"""Stands for all values beyond the commonest."""

OF_FOLLOW_UP = {"vital_status", "death_date", "last_contact_date", "days_to_death", "age_at_death", "cause_of_death"}
NAMES_OF_FOLLOW_UP = re.compile(
    r"recurr|relaps|re[cz]idiv|r[ée]cidiv|progress|surviv|[üu]e?berleb|sobreviv", re.IGNORECASE
)
"""Later events, which have no meaning of their own."""
OF_THE_SITE = {"icd10", "topography", "morphology"}
OF_THE_MIX = {"sex", "age_at_diagnosis", "birth_date", "area", "hospital"}
TIED = 0.15
"""A field belongs to follow-up if, within a period, a measure of follow-up explains so much of it."""
DETERMINED = 0.5
"""A field describes the reporter, as a district does, or the period, if that explains so much of it."""
_CLOCK_CORRELATION = -0.9
"""A time of follow-up falls with the period so steadily that their ranks correlate below this."""
_RISING_PERIODS = 0.7
"""The median of a year or a running number rises in more than this share of the periods."""
_SAMPLED_RECORDS = 100_000
_PRESENT = "(any other value)"


def fields_of(data: pd.DataFrame, settings: RecordSettings, cases: Cases, left_out: set[str]) -> list[Field]:
    """`data` has the cleaned columns of the cases. Of a date or a text, only whether it is missing counts."""
    scored = with_tnm_apart(as_scored(data, settings), settings)
    columns = {column.name: column for column in settings.columns}
    fields, clocks = [], []
    for name in dict.fromkeys([*data, *scored]):
        column = columns.get(name, Column(name))
        if name in left_out or (name not in columns and name not in scored):
            continue
        values = Coded.of(scored[name] if name in scored else data[name])
        field = _field(column, values if name in scored and not column.is_date_part else _presence(values), cases)
        if column.use == "number" and _runs_down(values, cases):
            clocks.append(field)
            field = replace(_field(replace_struct(column, use="variable"), _shortest(values), cases), follows_up=True)
        elif field.follows_up:
            clocks.append(field)
        if field.labels:
            fields.append(field)
    return [_in_context(field, clocks, cases) for field in fields]


def _field(column: Column, values: Coded, cases: Cases) -> Field:
    if _tells_the_time(values, cases):
        values = _presence(values)
    elif column.use == "number":
        values = _in_bins(values)
    sizes = np.bincount(values.codes, minlength=len(values.values))
    order = sorted(
        np.flatnonzero(sizes).tolist(), key=lambda at: (values.values[at] != "", -sizes[at], values.values[at])
    )
    named = [at for at in order if values.values[at] != _PRESENT][:MOST_VALUES]
    labels = [values.values[at] for at in named]
    if len(order) > MOST_VALUES:
        labels.append(RARE)
    codes = np.full(len(sizes), len(named), np.int8)
    codes[named] = np.arange(len(named))
    return Field(
        column.name,
        codes[values.codes],
        labels if len(order) > 1 else [],
        is_compared=column.role == "clinical" and column.meaning not in OF_THE_MIX,
        follows_up=column.meaning in OF_FOLLOW_UP or bool(NAMES_OF_FOLLOW_UP.search(column.name)),
        is_of_the_site=column.meaning in OF_THE_SITE,
    )


def _presence(values: Coded) -> Coded:
    return Coded(values.each(bool).astype(np.int8), ["", _PRESENT])


def _in_bins(values: Coded) -> Coded:
    sizes = np.bincount(values.codes, minlength=len(values.values))
    labels = np.array(values.values, object)
    spread = np.flatnonzero(sizes < HEAPED * sizes.sum())
    # A heap among other numbers is just a common one. Only those at either end are told apart.
    numbers = as_floats(values.values)
    if np.isfinite(numbers[spread]).any():
        low, high = np.nanmin(numbers[spread]), np.nanmax(numbers[spread])
        is_inside = (numbers >= low) & (numbers <= high) & (sizes > 0)
        # Among lengths and counts, a negative number is a fault of its own kind.
        is_negative = is_inside & (numbers < 0) & (sizes[numbers < 0].sum() < sizes[numbers >= 0].sum())
        inside = np.flatnonzero(is_inside & ~is_negative)
        labels[inside] = binned(labels[inside].tolist(), sizes[inside], NUMBER_BINS)
        labels[is_negative] = NEGATIVE
    merged, distinct = pd.factorize(labels)
    return Coded(merged[values.codes], distinct.tolist())


def _shortest(follow_up: Coded) -> Coded:
    """Keep the lowest bin of a time of follow-up, which tells of lost patients. The others change with the period."""
    bins = _in_bins(follow_up)
    lengths = as_floats(follow_up.values)[follow_up.codes]
    lowest = bins.codes[np.argmin(np.where(lengths >= 0, lengths, np.inf))]
    return combine(lambda label: label if label in ("", bins.values[lowest]) else _PRESENT, bins)


def _by_period(values: Coded, cases: Cases) -> "pd.core.groupby.SeriesGroupBy":
    step = len(values.codes) // _SAMPLED_RECORDS + 1
    numbers = as_floats(values.values)[values.codes[::step]]
    return pd.Series(numbers).dropna().groupby(pd.Series(cases.period_of[::step]))


def _tells_the_time(values: Coded, cases: Cases) -> bool:
    """Whether the column is another year or a running number, whose values come and go with the periods."""
    if len(values.values) < len(cases.periods) / 2 or len(cases.periods) < 3:
        return False
    periods = _by_period(values, cases)
    middles = periods.median()
    if (middles.diff() > 0).sum() <= _RISING_PERIODS * len(cases.periods):
        return False
    widths = periods.quantile(0.75) - periods.quantile(0.25)
    return bool(np.ptp(middles) > 2 * widths.median())


def _runs_down(values: Coded, cases: Cases) -> bool:
    """Whether the greatest values fall towards the present, as a time of follow-up must."""
    longest = _by_period(values, cases).quantile(0.95)
    if len(longest) < 3 or not longest.iloc[-1] < longest.max() / 2:
        return False
    return bool(longest.rank().corr(pd.Series(longest.index, longest.index)) < _CLOCK_CORRELATION)


def _in_context(field: Field, clocks: list[Field], cases: Cases) -> Field:
    """The field with what the other columns tell of it."""
    describes_reporter = len(cases.groups) > 2 and _describes_reporters(cases.counts(field).sum(1))
    follows_up = field.follows_up or any(share >= TIED for share in _shares_explained(field, clocks, cases))
    return replace(field, is_compared=field.is_compared and not describes_reporter, follows_up=follows_up)


def _describes_reporters(counts: np.ndarray) -> bool:
    """Whether the reporters explain a field, without the oddest one, whose own codes are just what is searched for."""
    expected = counts.sum(1, keepdims=True) * counts.sum(0) / counts.sum()
    oddest = np.argmax(rel_entr(counts, expected).sum(1))
    return min(explained_share(counts), explained_share(np.delete(counts, oddest, 0))) >= DETERMINED


def _shares_explained(field: Field, clocks: list[Field], cases: Cases) -> Iterator[float]:
    step = len(field.codes) // _SAMPLED_RECORDS + 1
    for clock in clocks:
        rows = cases.period_of[::step].astype(np.int64) * clock.size + clock.codes[::step]
        table = cross_table(rows, field.codes[::step], len(cases.periods) * clock.size, field.size)
        yield explained_share(table.reshape(len(cases.periods), clock.size, field.size))
