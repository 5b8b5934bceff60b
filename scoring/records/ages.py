"""Ages in whole years, from dates that may be split over columns, or known only to the month or the year."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.oncology import notation
from scoring.records.cleaning import cleaned, lacks_century
from scoring.records.column_values import AGES, known_values
from scoring.records.settings import DerivedAge, RecordSettings
from scoring.records.understood import ESTIMATED, Understood, date_in
from scoring.values import dates, numbers, registry_dates
from scoring.values.cells import read_each
from scoring.values.coded import Coded, combine
from scoring.values.conventions import settle_day_order

_ISO_LENGTH = len("2024-12-31")
_EVENTS = dict(zip(AGES, ("diagnosis_date", "death_date"), strict=True))
_OLDEST_LIKELY = notation.OLDEST - 10
_ADULT = 25
"""In a file whose median age is above this, a centenarian is about as likely as a small child."""


def derivable_ages(settings: RecordSettings) -> tuple[DerivedAge, ...]:
    """The ages that no column holds, and that the dates give."""
    meanings, names = _with_dropped(settings).meanings, {column.name for column in settings.columns}
    return tuple(
        DerivedAge(age, meanings["birth_date"], meanings[event], from_any_notation=True)
        for age, event in _EVENTS.items()
        if {"birth_date", event} <= meanings.keys() and age not in meanings and age not in names
    )


def derived_ages(frame: pd.DataFrame, settings: RecordSettings) -> dict[str, np.ndarray]:
    """Each derived age by its name, with NaN where a date is missing."""
    ages, vague = {}, np.zeros(len(frame), bool)
    for age in settings.derived_ages:
        ages[age.name], is_vague = _years_between(frame, age, _with_dropped(settings))
        vague |= is_vague
    diagnosis, death = (settings.meanings.get(name, "") for name in AGES)
    if diagnosis and death and vague.any():
        first, last = (
            ages[name] if name in ages else read_each(frame[name], numbers.ages) for name in (diagnosis, death)
        )
        # Taking the middle of a year may cost one year, and would invent a death before the diagnosis.
        invented = vague & (last == first - 1)
        if death in ages:
            last[invented] += 1
        else:
            first[invented] -= 1
    return ages


def _with_dropped(settings: RecordSettings) -> RecordSettings:
    """A date of birth may be dropped as personal once it has given the age."""
    columns = (replace(c, use="unscored") if c.use == "dropped" else c for c in settings.columns)
    return replace(settings, columns=tuple(columns))


def _years_between(frame: pd.DataFrame, age: DerivedAge, settings: RecordSettings) -> tuple[np.ndarray, np.ndarray]:
    """Each record's age, and whether a part of one of its dates is not known."""
    is_split = any(column.part == "year" for column in settings.columns if column.name in (age.born, age.at))
    understands = age.from_any_notation or is_split
    born, at = ((_understood_dates if understands else _plain_dates)(frame, n, settings) for n in (age.born, age.at))
    years = (at.each(dates.as_number) - born.each(dates.as_number)) // dates.A_YEAR
    vague = born.each(_is_partial) + at.each(_is_partial) > 0
    if understands:
        years[vague & (years == -1)] = 0
        if np.sum(years > _ADULT) > np.sum(years <= _ADULT):
            years[lacks_century(frame[age.born]) & (years + 100 <= _OLDEST_LIKELY)] = np.nan
    return years, vague


def _is_partial(day: str) -> bool:
    return 0 < len(day) < _ISO_LENGTH


def _understood_dates(frame: pd.DataFrame, name: str, settings: RecordSettings) -> Coded:
    columns = tuple(replace(c, use="unscored", why="date") if c.name == name else c for c in settings.columns)
    order = settle_day_order(
        {name: registry_dates.spelled_out(_known(frame, name, settings).values)}, settings.day_order
    )
    source = date_in(name, settings)
    data = cleaned(frame, replace(settings, columns=columns, day_order=order), source.columns)
    unflagged = date_in(name, replace(settings, columns=tuple(c for c in columns if c.part != "precision")))
    # No rule relies on a date that is wholly estimated, but it is the registry's best guess for the statistics.
    return combine(
        lambda day, guess: guess if day == ESTIMATED else day, *map(Understood(data).values, (source, unflagged))
    )


def _plain_dates(frame: pd.DataFrame, name: str, settings: RecordSettings) -> Coded:
    codes, values = _known(frame, name, settings)
    return Coded(codes, dates.iso_dates(values, settle_day_order({name: values}, settings.day_order)))


def _known(frame: pd.DataFrame, name: str, settings: RecordSettings) -> Coded:
    codes, written = Coded.of(frame[name])
    return Coded(codes, known_values(written, settings.column(name), settings))
