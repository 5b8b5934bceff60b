"""Tells the dates of birth and diagnosis, and the age, by their order, their gaps and how they add up."""

from typing import NamedTuple

import numpy as np

from scoring.oncology.notation import OLDEST, age_range
from scoring.records.proposal.dates import SampledDate, sampled_dates
from scoring.records.proposal.sample import FEWEST_ROWS, WELL_FILLED, Sample, SampledColumn, share_of, sole

_GENERATION = 30
"""Years between two dates of a patient that only a birth explains."""
_BIRTHS_OF_ADULTS = 2000
"""Half of the patients are born after this year only in a registry of children, which has later dates to show it."""


class Timeline(NamedTuple):
    birth: SampledDate | None
    diagnosis: SampledDate | None
    later: list[SampledDate]
    """The dates that have no meaning yet."""
    age: np.ndarray
    """At diagnosis, or NaN."""


def find_timeline(sample: Sample) -> Timeline:
    found = sampled_dates(sample)
    of_dates = {column for date in found for column in date.parts.values()}
    ages = {c: read_ages(c) for c in sample.open_columns() if c not in of_dates and may_hold_ages(c)}
    by_values = sample.shows_relations
    birth = _birth(found, ages) if by_values else best_named(found, "birth_date")
    found = [d for d in found if d is not birth and not (birth and abs(d.median - birth.median) < 1 and by_values)]
    diagnosis = _diagnosis(found, birth, ages) if by_values else best_named(found, "diagnosis_date")
    give_date(sample, birth, "birth_date")
    give_date(sample, diagnosis, "diagnosis_date")
    age = diagnosis.years - birth.years if birth and diagnosis else np.full(sample.rows, np.nan)
    for column in _age_at_diagnosis(sample, ages, birth, diagnosis):
        sample.give(column, "age_at_diagnosis")
        age = ages[column]
    return Timeline(birth, diagnosis, [date for date in found if date is not diagnosis], age)


def may_hold_ages(column: SampledColumn) -> bool:
    def is_age(value: str) -> bool:
        least, most = age_range(value) or (-1, -1)
        return 0 <= least <= OLDEST and (least == most or most == OLDEST or least == 0)

    is_varied = len(column.shares) > 8 or column.hints_at("age_at_diagnosis") or column.hints_at("age_at_death")
    return is_varied and column.share(is_age) > 0 and column.fits(lambda value: is_age(value) or value == "999")


def read_ages(column: SampledColumn) -> np.ndarray:
    years = column.each(lambda value: float((age_range(value) or (np.nan,))[0]))
    return np.where(years <= OLDEST, years, np.nan)


def age_agreement(age: np.ndarray, birth: SampledDate, event: SampledDate) -> float:
    """The share of rows in which an age is the completed years between two dates, as far as those are known."""
    excess = event.years - birth.years - np.floor(age)
    slack = birth.slack + event.slack + 0.01
    return float(np.nan_to_num(share_of((excess >= -slack) & (excess < 1 + slack), ~np.isnan(excess), fewest=5)))


def best_named(found: list[SampledDate], meaning: str) -> SampledDate | None:
    """Of the dates whose header has this meaning, the fullest and most precise."""
    named = [date for date in found if date.column.hints_at(meaning)]
    return min(named, key=lambda date: (-round(date.is_filled.mean(), 1), date.vagueness, date.median), default=None)


def give_date(sample: Sample, date: SampledDate | None, meaning: str) -> None:
    if date is None:
        return
    for part, column in date.parts.items():
        sample.give(column, meaning, part=part)
    for column in sample.open_columns():
        is_named = column.hints_at(meaning) and column.hint.part == "precision"
        follows = column.position == date.column.position + 1 and not column.hint.meanings - {meaning}
        words = _precision_words(column, date) if column.is_coded and (is_named or follows) else {}
        if words or (is_named and column.is_coded):
            sample.give(column, meaning, column.known.codes or words, part="precision")


def _precision_words(flag: SampledColumn, date: SampledDate) -> dict[str, str]:
    """An estimated day is always the same one, such as the 15th, and so is an estimated month."""
    words = {}
    for value in flag.shares:
        days = set(date.iso[(flag.cells == value) & date.is_filled].tolist())
        if len(days) >= 4 and {len(day) for day in days} == {len("2024-12-31")}:
            is_one_day, is_one_month = (len({day[start:] for day in days}) == 1 for start in (8, 5))
            words[value] = "year" if is_one_month else "month" if is_one_day else "exact"
    return words if len(set(words.values())) > 1 else {}


def _birth(found: list[SampledDate], ages: dict[SampledColumn, np.ndarray]) -> SampledDate | None:
    filled = [date for date in found if date.is_well_filled]
    earliest = [date for date in filled if date.median < min(other.median for other in filled) + 1]
    birth = min(earliest, key=lambda date: (date.vagueness, not date.column.hints_at("birth_date")), default=None)
    if birth is None:
        return best_named(found, "birth_date")
    later = [date for date in found if date.median - birth.median >= 2]
    if np.nanstd(birth.years) > 4 and any(date.median - birth.median >= _GENERATION for date in later):
        return birth
    if any(age_agreement(age, birth, date) >= WELL_FILLED for date in later[:5] for age in ages.values()):
        return birth
    # Few registries reach back so far with half of their diagnoses.
    if birth.median < 1975 and not birth.column.hints_at("diagnosis_date"):
        return birth
    first = [date for date in found if date.median < birth.median + 1 and not date.is_heaped_at_end]
    return best_named(first, "birth_date") if later or birth.median < _BIRTHS_OF_ADULTS else None


def _diagnosis(
    found: list[SampledDate], birth: SampledDate | None, ages: dict[SampledColumn, np.ndarray]
) -> SampledDate | None:
    """The first event, at which the patient has the recorded age. A header decides between dates that lie close."""
    named = best_named(found, "diagnosis_date")
    # One date in all rows is that of the export.
    events = [d for d in found if d.is_well_filled and d.median >= 1985 and len(set(d.iso[d.is_filled])) > 1]
    if named and not any(named.share_not_after(d) < 0.5 and np.median(named.years_since(d)) > 0.5 for d in events):
        return named
    first = [date for date in events if not any(date.share_not_after(other) < WELL_FILLED for other in events)]
    if birth and ages:
        agreement = {date: max(age_agreement(age, birth, date) for age in ages.values()) for date in events[:10]}
        best = max(agreement.values(), default=0)
        fitting = [date for date, share in agreement.items() if share >= max(best - 0.01, WELL_FILLED)]
        # An age at the last contact fits its date as well as an age at diagnosis does.
        if fitting := [date for date in fitting if all(date.median < other.median + 0.5 for other in first)]:
            return min(fitting, key=lambda date: (date.vagueness, np.nanmean(date.years)))
    if len(events) == 1:
        # With no date to compare it with, it may be the end of the follow-up.
        ends = {"death_date", "last_contact_date"}
        first = [date for date in first if not date.is_heaped_at_end and not date.column.hint.meanings & ends]
    return min(first, key=lambda date: (date.vagueness, np.nanmean(date.years)), default=None)


def _age_at_diagnosis(
    sample: Sample, ages: dict[SampledColumn, np.ndarray], birth: SampledDate | None, diagnosis: SampledDate | None
) -> list[SampledColumn]:
    named = [column for column in ages if column.hints_at("age_at_diagnosis")]
    if birth and diagnosis:
        agreement = {column: age_agreement(age, birth, diagnosis) for column, age in ages.items()}
        # An age that is rounded, or is the difference of the years, agrees in half of the rows.
        if fitting := [
            c for c, share in agreement.items() if share >= 0.4 and (c in named or c.is_filled.mean() > 0.9)
        ]:
            return [max(fitting, key=lambda column: agreement[column] * column.is_filled.mean())]
        named = [
            c
            for c in named
            if not share_of(abs(diagnosis.years - birth.years - ages[c]) < 10, ages[c] >= 0, FEWEST_ROWS) < 0.5
        ]
    at_diagnosis = [column for column in named if "diagnosis" in column.hint.topics or column.known.meaning]
    if at_diagnosis or (named and sample.is_registry):
        return [max(at_diagnosis or named, key=lambda column: len(column.shares))]
    if birth and diagnosis:
        return []
    return sole([column for column in sample.unnamed() if column in ages and _is_spread_like_ages(ages[column])])


def _is_spread_like_ages(age: np.ndarray) -> bool:
    """Cancer comes late in life, with a tail towards youth. Weights have theirs upwards, and sizes heap on fives."""
    known = age[~np.isnan(age)]
    if len(known) < max(FEWEST_ROWS, 0.9 * len(age)):
        return False
    young, median, old = np.percentile(known, [5, 50, 95])
    is_bell = share_of(abs(known - median) < (old - young) / 4, known >= 0) > 0.52
    is_late = 45 <= median <= 80 and old <= 97 and old - young >= 20 and old - median < 1.25 * (median - young)
    return bool(is_late and is_bell and (known > 100).mean() < 0.02 and (known % 5 == 0).mean() < 0.4)
