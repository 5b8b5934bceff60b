"""Cells as numbers. Each is read once for each distinct value."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from scoring.values import dates, spelling
from scoring.values.cells import MISSING, Reader, categories, tidied
from scoring.values.distinct import distinct_values

FURTHEST_DAY = 100_000
UNKNOWN = -1

_MISSING = (*MISSING, "NA", "unknown", "?", "-", ".")
_STAGE = re.compile(r"(?:(?:stage|stadium|uicc|ajcc) ?)*y?[cp]?(iv|iii|ii|i|[0-4])(?:[abc]\d?|is|[.,]0)?", re.I)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_OUTCOMES = {
    **dict.fromkeys(["1", "yes", "y", "true", "t", "ja", "j", "wahr", "recurrence", "recurred"], 1),
    **dict.fromkeys(["0", "no", "n", "false", "f", "nein", "falsch", "no recurrence", "no_recurrence"], 0),
}


def tidy(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's position among the values, which have no stray spaces and are "" where missing."""
    codes, values = distinct_values(column)
    return codes, spelling.trimmed(values, _MISSING)


def each(column: pd.Series, read: Reader) -> np.ndarray:
    codes, values = tidy(column)
    return np.asarray(read(values), np.float32)[codes]


def text(column: pd.Series) -> pd.Categorical:
    return tidied(column, _MISSING)


def numbers(values: Sequence[str]) -> np.ndarray:
    """A count of days or years has no three decimals, so 1,234 and 1.234 are both above a thousand."""
    whole = [re.sub(r"^([-+−]?[1-9]\d?)[.,](\d{3})$", r"\1\2", value) for value in values]
    found = pd.to_numeric(pd.Series(spelling.numbers(spelling.without_unit(whole)), dtype="str"), errors="coerce")
    return found.where(found.abs() <= FURTHEST_DAY).to_numpy(float)


def days(values: Sequence[str]) -> np.ndarray:
    return np.floor(numbers(values))


def calendar_days(values: Sequence[str], day_order: str) -> np.ndarray:
    """Days since 1970. A date without its day is the middle of the month."""
    written = pd.Series(dates.iso_dates(values, day_order), dtype="str").str.replace(
        r"^(\d{4}-\d\d)$", r"\1-15", regex=True
    )
    moments = pd.to_datetime(written, format="%Y-%m-%d", errors="coerce")
    found = ((moments - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)).to_numpy(float)
    return np.where(np.abs(found) <= FURTHEST_DAY, found, np.nan)


def holds_dates(column: pd.Series) -> bool:
    values = [value for value in tidy(column)[1] if value][:1000]
    return sum(dates.is_date(value) or bool(re.fullmatch(r"\d{4}-\d\d", value)) for value in values) > len(values) / 2


def as_text(numbers: np.ndarray, write: Callable[[float], str]) -> pd.Categorical:
    """NaN is ""."""
    codes, distinct = pd.factorize(numbers)
    return categories(codes, [*map(write, distinct.tolist()), ""])


def iso_dates(days_since_1970: np.ndarray) -> pd.Categorical:
    return as_text(days_since_1970, lambda day: str(np.datetime64(int(day), "D")))


def stages(values: Sequence[str]) -> list[float]:
    found = [match[1].lower() if (match := _STAGE.fullmatch(value)) else "nan" for value in values]
    return [float(_ROMAN.get(stage, stage)) for stage in found]


def outcomes(values: Sequence[str]) -> list[float]:
    """cBioPortal writes them as “1:Recurred/Progressed”."""
    return [_OUTCOMES.get(spelling.plain_code(value.partition(":")[0]).casefold(), np.nan) for value in values]
