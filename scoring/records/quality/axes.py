"""Each record's reporter, period and place in the mix of cases."""

import re
from functools import partial

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.oncology.quality import site_group
from scoring.records.settings import RecordSettings
from scoring.records.understood import ESTIMATED, Understood, date_in, sources_of
from scoring.values import registry_dates
from scoring.values.coded import Coded, combine

MOST_PERIODS = 120
ENOUGH_PERIODS = 4
"""A span of fewer years is cut into quarters, and one of fewer quarters into months."""
DATED_TO_THE_MONTH = 0.9
"""The share of dates that must have a month for that."""
STRAY_PERIOD = 0.01
"""A period with less than this share of the fullest one's records holds mistyped dates or late registrations."""
AGE_BANDS = (15, 45, 60, 75)
_YEAR = re.compile(r"year|jahr|ano|año|anno|année|jaar", re.IGNORECASE)
_ISO = re.compile(r"(?P<year>\d{4})(?:-(?P<month>\d\d))?(?:-\d\d)?")


def constant(size: int, value: str = "") -> Coded:
    return Coded(np.zeros(size, np.int8), [value])


def first_of(meaning: str, understood: Understood, settings: RecordSettings) -> Coded:
    """Each record's first known value of a meaning, or ""."""
    columns = [understood.values(source) for source in sources_of(meaning, settings)]
    if not columns:
        return constant(len(understood.data))
    return combine(lambda *values: next(filter(None, values), ""), *columns)


def sites(understood: Understood, settings: RecordSettings) -> Coded:
    """Each tumour's `site_group`."""
    codes = (first_of(meaning, understood, settings) for meaning in ("icd10", "topography", "morphology"))
    return combine(site_group, *codes)


def mix_of_cases(understood: Understood, settings: RecordSettings) -> list[np.ndarray]:
    """Strata by site, and within it by sex and age."""

    def band(ages: str) -> str:
        return str(np.searchsorted(AGE_BANDS, float(ages.partition("/")[0]), "right")) if ages else ""

    site, sex = sites(understood, settings), first_of("sex", understood, settings)
    age = combine(band, first_of("age_at_diagnosis", understood, settings))
    return [site.codes, combine(lambda *values: "|".join(values), site, sex, age).codes]


def usual_time_column(settings: RecordSettings) -> str:
    """The date of diagnosis or, in a table without one, a column that is called a year."""
    years = (column.name for column in settings.shown if _YEAR.fullmatch(column.name))
    return settings.meanings.get("diagnosis_date") or next(years, "")


def periods_of(name: str, understood: Understood, settings: RecordSettings) -> Coded:
    """Each record's period, in a list that runs through time. A record of none has the code -1.

    A column that holds no dates or years, such as "2019-Q3" or a running number, has its own values as periods.
    """
    column, written = settings.column(name), understood.values(name)
    if column.is_date_part and column.part != "year":
        raise InputError("The column “%(name)s” holds only a part of a date. Choose that date’s year.", name=name)
    days = understood.values(date_in(name, settings))
    if not (column.holds_dates or column.is_date_part):
        days = Coded(written.codes, registry_dates.read_dates(written.values, settings.day_order))
    is_date = days.each(lambda day: day == ESTIMATED or bool(_ISO.fullmatch(day))) > 0
    if is_date.sum() <= (written.each(bool) > 0).sum() / 2:
        return _usable(name, written)
    periods = _usable(name, combine(partial(_period, months=12), days))
    for months in (3, 1):
        finer = combine(partial(_period, months=months), days)
        if len(periods.values) < ENOUGH_PERIODS and finer.each(bool).sum() >= DATED_TO_THE_MONTH * is_date.sum():
            periods = _usable(name, finer)
    return periods


def _period(day: str, months: int) -> str:
    if not (found := _ISO.fullmatch(day)) or (months < 12 and not found["month"]):
        return ""
    if months == 12:
        return found["year"]
    return f"{found['year']}-Q{(int(found['month']) + 2) // 3}" if months == 3 else day[:7]


def _usable(name: str, labels: Coded) -> Coded:
    sizes = pd.Series(np.bincount(labels.codes, minlength=len(labels.values)), labels.values).drop("", errors="ignore")
    sizes = sizes[sizes >= max(1, STRAY_PERIOD * max(sizes, default=0))]
    numbers = pd.to_numeric(sizes.index, errors="coerce")
    kept = sizes.index[np.argsort(numbers if numbers.notna().all() else sizes.index)]
    if not 0 < len(kept) <= MOST_PERIODS or not kept.str.contains(r"\d").all():
        raise InputError(
            "The column “%(name)s” must hold dates, years, or at most %(limit)s periods.", name=name, limit=MOST_PERIODS
        )
    return Coded(kept.get_indexer(labels.values)[labels.codes], kept.tolist())
