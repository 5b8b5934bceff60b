"""The dates of a sample, whole or split over columns, before it is known what they are the dates of."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from scoring.records.proposal.sample import FEWEST_ROWS, WELL_FILLED, Sample, SampledColumn, share_of
from scoring.records.settings import DatePart
from scoring.values import dates, registry_dates

DATE_MEANINGS = frozenset({"birth_date", "diagnosis_date", "death_date", "last_contact_date"})
_YEAR = r"(?:18[5-9]|19\d|20[0-4])\d"
_SLACK_BY_LENGTH = {4: 0.5, 7: 1 / 24, 10: 0.0}

Parts = dict[DatePart, SampledColumn]


@dataclass(eq=False)
class SampledDate:
    parts: Parts
    """The column of the whole date under "", or else that of each part."""
    iso: np.ndarray

    @property
    def column(self) -> SampledColumn:
        return self.parts.get("") or self.parts["year"]

    @cached_property
    def years(self) -> np.ndarray:
        """Each date as a year with its fraction, or NaN."""
        values, positions = np.unique(self.iso, return_inverse=True)
        numbers = np.array([dates.as_number(value) for value in values.tolist()])[positions]
        return numbers // dates.A_YEAR + (numbers // 100 % 100 - 1) / 12 + (numbers % 100 - 1) / 372

    @cached_property
    def slack(self) -> np.ndarray:
        """By how many years each date can differ from `years`, where a part of it is not known."""
        lengths = np.char.str_len(self.iso)
        return np.select([lengths == length for length in _SLACK_BY_LENGTH], list(_SLACK_BY_LENGTH.values()), 0.0)

    @cached_property
    def is_filled(self) -> np.ndarray:
        return ~np.isnan(self.years)

    @cached_property
    def median(self) -> float:
        return float(np.nanmedian(self.years))

    @property
    def is_well_filled(self) -> bool:
        return self.is_filled.mean() >= WELL_FILLED

    @property
    def vagueness(self) -> float:
        return round(float(self.slack[self.is_filled].mean()), 1)

    @cached_property
    def span(self) -> float:
        return span_of(self.years)

    @cached_property
    def is_heaped_at_end(self) -> bool:
        """Whether the later half of the dates lie close together, as the last contacts of the living do."""
        return bool(np.nanpercentile(self.years, 98) - self.median < self.span / 5)

    def share_same(self, other: "SampledDate") -> float:
        is_same = abs(self.years - other.years) <= self.slack + other.slack + 0.01
        return share_of(is_same, self.is_filled & other.is_filled, fewest=3)

    def share_not_after(self, other: "SampledDate") -> float:
        in_order = self.years - self.slack <= other.years + other.slack
        return share_of(in_order, self.is_filled & other.is_filled, fewest=3)

    def years_since(self, other: "SampledDate") -> np.ndarray:
        return (self.years - other.years)[self.is_filled & other.is_filled]


def span_of(years: np.ndarray) -> float:
    """The years from the earliest dates to the latest, but for slips."""
    return float(np.ptp(np.nanpercentile(years, [2, 98])))


def sampled_dates(sample: Sample) -> list[SampledDate]:
    columns = sample.open_columns()
    parts: dict[SampledColumn, DatePart] = {column: part for column in columns if (part := part_of(column))}
    found = [_split_date(group) for group in _grouped(parts)]
    for column in columns:
        if column not in parts and holds_whole_dates(column):
            found.append(
                SampledDate(
                    {"": column}, np.array(registry_dates.read_dates(column.written, "day-first"))[column.positions]
                )
            )
    return sorted((date for date in found if date.is_filled.any()), key=lambda date: date.column.position)


def holds_whole_dates(column: SampledColumn) -> bool:
    values = [value for value in column.shares if not registry_dates.is_unknown(value)]
    is_named = bool(column.hint.meanings & DATE_MEANINGS) and "days" not in column.hint.topics
    if not any(len(value) > 5 for value in values) and not (is_named and dates.are_day_numbers(values)):
        return False
    read = registry_dates.read_dates([value.upper() for value in values], "day-first")
    days = [day for day in read if dates.day_range(day)[0]]
    # A record's number may begin with its year, and then seems to have one or two months.
    has_months = is_named or len({day[5:7] for day in days}) > min(3, len(days) / 5)
    return len(days) >= WELL_FILLED * len(values) > 0 and has_months


def part_of(column: SampledColumn) -> DatePart:
    """The part of a date that the values can be. Without a header, months and days must be spread evenly."""
    named = column.hint.part
    if column.share(_YEAR) > 0 and column.fits(rf"{_YEAR}|9{{2,4}}|8888|0+"):
        return "year"
    if named == "year" and column.hint.meanings & DATE_MEANINGS and column.fits(r"\d\d") and len(column.shares) > 2:
        return "year"
    for part, last in (("month", 12), ("day", 31)):
        known = {v: share for v, share in column.shares.items() if v not in ("0", "00", "99") and len(v) < 10}
        total = sum(known.values())
        numbers = {v: dates.month_number(v) for v in known}
        if not total or sum(known[v] for v in known if 1 <= numbers[v] <= last) < 0.98 * total:
            continue
        late = sum(known[v] for v in known if numbers[v] > last / 2) / total
        is_even = len(known) >= min(0.7 * last, column.is_filled.sum() / 3) and 0.25 < late < 0.75
        if named == part or (not named and is_even and len(column.positions) >= FEWEST_ROWS):
            return "month" if part == "month" else "day"
    return ""


def _grouped(parts: dict[SampledColumn, DatePart]) -> list[Parts]:
    """The columns of each split date: those whose headers name one event, or else those that stand together."""
    groups: list[Parts] = []
    for meaning in sorted(DATE_MEANINGS):
        named = {part: c for c, part in reversed(parts.items()) if c.hint.meanings & DATE_MEANINGS == {meaning}}
        if "year" in named and "month" in named:
            groups.append(named)
    rest = [column for column in parts if not any(column in group.values() for group in groups)]
    for _, run in groupby(enumerate(rest), key=lambda pair: pair[1].position - pair[0]):
        columns = [column for _, column in run]
        # Of “year, month, year” the month is that of the later date, since births are the first to be cut to the year.
        dated = max(_in_turn(columns, parts), _in_turn(columns[::-1], parts), key=_years_with_months)
        is_plain = all("year" in group for group in dated if "month" in group)
        groups += dated if is_plain else [{"year": column} for column in columns if parts[column] == "year"]
    return [group if "month" in group else {"year": group["year"]} for group in groups if "year" in group]


def _in_turn(columns: list[SampledColumn], parts: dict[SampledColumn, DatePart]) -> list[Parts]:
    """Neighbouring columns as dates, a new one beginning where a part comes again."""
    groups: list[Parts] = [{}]
    for column in columns:
        if parts[column] in groups[-1]:
            groups.append({})
        groups[-1][parts[column]] = column
    return groups


def _years_with_months(groups: list[Parts]) -> list[str]:
    return sorted(group["year"].commonest for group in groups if {"year", "month"} <= group.keys())


def _split_date(parts: Parts) -> SampledDate:
    year = parts["year"]
    years = np.array(registry_dates.read_years(year.values))[year.positions].tolist()
    others = [parts[part].cells.tolist() for part in ("month", "day") if part in parts]
    return SampledDate(parts, np.array([registry_dates.from_parts(*row) for row in zip(years, *others, strict=True)]))
