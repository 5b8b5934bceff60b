"""Finds what became of the patients: the death, its cause, the last contact and the vital status."""

import re

import numpy as np

from scoring.records.proposal.dates import SampledDate, span_of
from scoring.records.proposal.sample import FITTING_SHARE, WELL_FILLED, Sample, SampledColumn, share_of, sole
from scoring.records.proposal.timeline import Timeline, best_named, give_date, may_hold_ages, read_ages
from scoring.records.proposal.tumour import icd_code, names_same_organ, organs
from scoring.records.proposal.vital_status import (
    CLEAR_SIGN,
    as_coded_status,
    by_deaths,
    deadliness,
    signs_of_death,
    standard_score,
)
from scoring.records.proposal.weighing import settle

_FILLED_FOR_ALL = 0.95


def find_follow_up(sample: Sample, timeline: Timeline) -> None:
    _find_causes(sample)
    if sample.shows_relations:
        death = _death(sample, timeline)
        contact = _last_contact(sample, timeline, death)
    else:
        death = best_named([d for d in timeline.later if not d.column.hints_at("last_contact_date")], "death_date")
        others = [date for date in timeline.later if date is not death and sample.is_registry]
        contact = best_named(others, "last_contact_date")
    give_date(sample, death, "death_date")
    give_date(sample, contact, "last_contact_date")
    _find_counts_to_death(sample, timeline)
    if not sample.having("vital_status"):
        recorded = death.is_filled if death else _has_death_details(sample)
        settle(sample, as_coded_status(sample, timeline, contact, recorded))
        _find_counts_to_death(sample, timeline)
    _find_causes(sample)


def _dead(sample: Sample) -> np.ndarray:
    return sample.rows_with("vital_status", "dead")


def _is_only_for_the_dead(is_filled: np.ndarray, sample: Sample) -> bool:
    dead = _dead(sample)
    return share_of(dead, is_filled, fewest=3) >= FITTING_SHARE and share_of(is_filled, dead) >= 0.5


def _may_end_follow_up(timeline: Timeline) -> list[SampledDate]:
    start = timeline.diagnosis
    return [date for date in timeline.later if not (start and start.share_not_after(date) < 0.5)]


def _is_late(date: SampledDate, timeline: Timeline) -> bool:
    """Whether a date comes after the diagnosis, and longer after it than a treatment or a report does."""
    start = timeline.diagnosis
    if not start or not start.share_not_after(date) >= FITTING_SHARE or len(set(date.iso)) <= 2:
        return False
    soon, late = np.percentile(date.years_since(start), [15, 85])
    return bool(late > 1 and late - soon > 0.75)


def _is_clerical(date: SampledDate, timeline: Timeline, among: np.ndarray) -> bool:
    """Deaths are spread over the years as diagnoses are, while forms are filled in at much the same time."""
    years = date.years[date.is_filled & among]
    return bool(timeline.diagnosis and len(years) >= 5 and span_of(years) < timeline.diagnosis.span / 3)


def _death(sample: Sample, timeline: Timeline) -> SampledDate | None:
    """The date that the dead have and the living lack. One that all have is a last contact, whatever its header."""
    dates, dead = _may_end_follow_up(timeline), _dead(sample)
    if dead.any():
        dated = [date for date in dates if _is_only_for_the_dead(date.is_filled, sample)]
        # Where few deaths have a date, or many of the living have one by mistake, it takes the header too.
        leaning = [date for date in dates if share_of(dead, date.is_filled) > max(0.5, dead.mean() + 0.1)]
        first = min(dated, key=lambda date: (date.vagueness, date.median), default=None)
        return best_named(dated or leaning, "death_date") or first
    events = [d for d in timeline.later if _is_late(d, timeline) and not _is_clerical(d, timeline, d.is_filled)]
    details, of_some = _has_death_details(sample), [date for date in dates if date.is_filled.mean() < _FILLED_FOR_ALL]
    weights = {date: _weight_as_death(date, events, details, sample, timeline) for date in of_some}
    return max(filter(weights.get, weights), key=lambda date: (weights[date], -date.vagueness), default=None)


def _weight_as_death(
    date: SampledDate, events: list[SampledDate], details: np.ndarray, sample: Sample, timeline: Timeline
) -> int:
    """A relation to the causes of death or the last contact weighs most, then the header, then the signs of death.

    `events` are the late dates that are not clerical, and `details` marks the rows with details of a death.
    """
    is_named = date.column.hints_at("death_date") and not date.column.hints_at("last_contact_date")
    if details.sum() >= 5:
        has_details = share_of(date.is_filled, details) >= 0.75 and share_of(details, date.is_filled) >= 0.4
        if has_details or not is_named:
            return (3 + is_named) * has_details
    fuller = [other for other in events if other.is_filled.mean() > date.is_filled.mean() + 0.05]
    if any(date.share_same(other) >= WELL_FILLED for other in fuller):
        return 3 + is_named
    if date.is_heaped_at_end or is_named:
        return 0 if date.is_heaped_at_end else 2
    if date not in events or any(other.share_not_after(date) < 0.7 for other in events):
        return 0
    if share_of(date.is_filled, sample.rows_with("basis", "certificate"), fewest=3) < 0.5:
        return 0
    score = deadliness(signs_of_death(sample, timeline), date.is_filled, ~date.is_filled)
    has_status = any(by_deaths(column, date.is_filled) for column in sample.may_be_coded("vital_status"))
    # The last contact of the living alone has a status too, but it is the younger who have it.
    return int(score >= (-CLEAR_SIGN if has_status else CLEAR_SIGN - 0.5))


def _last_contact(sample: Sample, timeline: Timeline, death: SampledDate | None) -> SampledDate | None:
    """The latest date that nearly all have, or all the living. For the dead it is that of their death."""
    dead = death.is_filled if death else _dead(sample) | _has_death_details(sample)
    dates = [d for d in _may_end_follow_up(timeline) if d is not death and not share_of(d.is_filled, ~dead) < 0.1]
    fitting = [
        date
        for date in dates
        if _is_late(date, timeline) and share_of(date.is_filled, ~dead) >= WELL_FILLED
        if not (death and date.share_not_after(death) < WELL_FILLED)
        if not _is_clerical(date, timeline, dead if dead.any() else date.is_filled)
    ]
    # As in “date of death or censoring”.
    ending = [date for date in dates if date.is_filled.mean() >= _FILLED_FOR_ALL]
    return (
        best_named(fitting, "last_contact_date")
        or max(fitting, key=lambda date: (-date.vagueness, date.median), default=None)
        or best_named(dates, "last_contact_date")
        or best_named(ending, "death_date")
    )


def _find_counts_to_death(sample: Sample, timeline: Timeline) -> None:
    if not sample.having("age_at_death"):
        named = [column for column in sample.named("age_at_death") if may_hold_ages(column)]
        for column in sole(named or [c for c in sample.unnamed() if _is_age_at_death(c, timeline.age)]):
            sample.give(column, "age_at_death")
    if not sample.having("days_to_death"):
        days = [column for column in sample.open_columns() if column.fits(r"-?\d{1,5}")]
        named = [column for column in days if column.hints_at("days_to_death")]
        unnamed = [column for column in days if sample.shows_relations and len(column.shares) >= 10]
        for column in sole(named or [c for c in unnamed if _are_days_to_death(c, sample, timeline.age)]):
            sample.give(column, "days_to_death")


def _is_age_at_death(column: SampledColumn, age: np.ndarray) -> bool:
    """Whether only some have an age, which is theirs at diagnosis or a few years more."""
    if not may_hold_ages(column) or column.is_filled.mean() > 0.9:
        return False
    survived = read_ages(column) - age
    known = ~np.isnan(survived)
    is_soon_after = share_of((survived >= 0) & (survived <= 15), known, fewest=5) >= FITTING_SHARE
    return is_soon_after and share_of(survived > 0, known) > 0.3


def _are_days_to_death(column: SampledColumn, sample: Sample, age: np.ndarray) -> bool:
    """Whether numbers are spread as survival times are, and only the dead have one, or else clearly older people."""
    if _dead(sample).any():
        is_of_the_dead = _is_only_for_the_dead(column.is_filled, sample)
    else:
        is_of_the_dead = standard_score(age, column.is_filled, ~column.is_filled) > CLEAR_SIGN + 1
    if not is_of_the_dead:
        return False
    early, median, late = np.nanpercentile(column.numbers, [10, 50, 90])
    return bool(0 <= early < median / 2 and 365 < late < 15_000)


def _find_causes(sample: Sample) -> None:
    """Causes of death are ICD codes that only some have: many that of their tumour, and some of no tumour at all."""
    organ = organs(sample)
    for column in sample.open_columns() if sample.is_registry else ():
        codes = column.share(lambda value: value[0].isalpha() and re.fullmatch(r"[a-z]\d\d(?:\.\d+)?", icd_code(value)))
        if not codes or codes + column.share("0+|7777|7797|9+") < WELL_FILLED:
            continue
        has_code = column.each(lambda value: value[:1].isalpha())
        is_mixed = column.share("[e-z].*") > 0.02 and has_code.mean() < 0.9 and names_same_organ(column, organ) > 0.3
        is_of_the_dead = _is_only_for_the_dead(has_code, sample) and column.share("c.*") > 0
        if column.hints_at("cause_of_death") or is_mixed or is_of_the_dead:
            sample.give(column, "cause_of_death")


def _has_death_details(sample: Sample) -> np.ndarray:
    recorded = np.zeros(sample.rows, bool)
    for column in sample.having("age_at_death", "days_to_death", "cause_of_death"):
        recorded |= column.each(lambda value: not re.fullmatch("|0000|9{3,}", value))
    return recorded
