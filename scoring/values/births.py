"""Ages from dates of birth."""

import re

import numpy as np
import pandas as pd

from scoring.reading import Table
from scoring.values import cells
from scoring.values.times import DAY

OLDEST = 120
"""A higher age is a code for “unknown”, or MIMIC's disguise of the very old."""

_NO_DATE = re.compile(r"[-+]?\d{0,7}(?:[.,]\d+|(?::\d+)+)?")


def dates_in(column: pd.Series, name: str, table: Table) -> np.ndarray:
    """Each cell's calendar day, or NaT. A year alone, or a number of days or hours, is none."""
    is_date = cells.read_each(column, lambda times: np.array([not _NO_DATE.fullmatch(time) for time in times], bool))
    return np.where(is_date, np.floor(cells.times(column, name, table, DAY)[0]), np.nan).astype("datetime64[D]")


def years_between(births: np.ndarray, days: np.ndarray) -> np.ndarray:
    """The age in whole years on each day. It is NaN without both dates, and before the birth."""
    birth_months, months = births.astype("datetime64[M]"), days.astype("datetime64[M]")
    whole_months = (months - birth_months).astype(float) - (days - months < births - birth_months)
    return np.where(days >= births, whole_months // 12, np.nan)


def births_from_anchors(years: pd.Series, ages: pd.Series) -> pd.Series:
    """Dates of birth for MIMIC-IV, which gives only each patient's age in some year."""
    year, age = (pd.to_numeric(column.astype("str"), errors="coerce") for column in (years, ages))
    return (year - age).map("{:.0f}-01-01".format, na_action="ignore").fillna("")
