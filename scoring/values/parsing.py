"""Lab results and times as numbers, from a column's distinct values."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.reading import Ambiguous
from scoring.values import dates, spelling

BELOW, EXACT, ABOVE = -1, 0, 1

_SIGNED = re.compile(r"(?:(<=?|≤|less than)|(>=?|≥|greater than)|=)? ?(.*)", re.IGNORECASE | re.DOTALL)
# i2b2 writes letters, and OMOP the ids of its operator concepts.
_OPERATORS = {
    **dict.fromkeys(["<", "<=", "≤", "L", "LE", "4171756", "4171754"], BELOW),
    **dict.fromkeys([">", ">=", "≥", "G", "GE", "4172704", "4171755"], ABOVE),
    **dict.fromkeys(["", "=", "E", "4172703"], EXACT),
}
_CLOCK = r"(\d{1,6}):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([AaPp][Mm])?"


def results(texts: Sequence[str], decimal_mark: str = "") -> tuple[np.ndarray, np.ndarray]:
    """Each text's number, or NaN, and whether it says that the result lies `BELOW` or `ABOVE` that number."""
    parts = [match.groups() for match in map(_SIGNED.match, texts) if match]
    written = [number for _, _, number in parts]
    plain = spelling.numbers(written, decimal_mark)
    numbers = [float(new) if spelling.is_number(old) else np.nan for old, new in zip(written, plain, strict=True)]
    bounds = [BELOW if below else ABOVE if above else EXACT for below, above, _ in parts]
    return np.array(numbers, float), np.array(bounds, np.int8)


def mark_question(column: str) -> Ambiguous:
    return Ambiguous(
        "The numbers in the column “%(name)s” could have a decimal point or a decimal comma.",
        option="decimal_mark",
        choices={"point": Message("A decimal point: 1,234.5"), "comma": Message("A decimal comma: 1.234,5")},
        name=column,
    )


def operators(texts: Sequence[str]) -> np.ndarray:
    """`BELOW`, `EXACT` or `ABOVE`, and NaN for a text that is no operator."""
    return np.array([_OPERATORS.get(text, np.nan) for text in texts], float)


def hours(texts: Sequence[str], day_order: str = "") -> np.ndarray:
    """A number that grows with time, or NaN: from dates, from elapsed times such as 47:30, or from plain numbers."""
    column = pd.Series(texts, dtype="str")
    found = pd.to_numeric(column.str.replace(",", "."), errors="coerce").to_numpy(float, copy=True)
    found[np.isinf(found)] = np.nan
    for read in (_since_1970, _elapsed, lambda rest: _local_dates(rest, day_order)):
        if (unread := np.isnan(found)).any():
            found[unread] = read(column[unread])
    return found


def _since_1970(texts: pd.Series) -> np.ndarray:
    moments = pd.to_datetime(texts.where(texts.str.match(r"\d{4}")), format="ISO8601", utc=True, errors="coerce")
    return ((moments - pd.Timestamp("1970-01-01", tz="UTC")) / pd.Timedelta(hours=1)).to_numpy(float)


def _elapsed(texts: pd.Series, before: str = "^") -> np.ndarray:
    parts = texts.str.extract(f"{before}{_CLOCK}$")
    hour, minute, second = (parts[place].astype(float) for place in range(3))
    hour = hour.where(parts[3].isna(), hour % 12 + 12 * (parts[3].str.lower() == "pm"))
    return (hour + minute / 60 + second.fillna(0) / 3600).to_numpy(float)


def _local_dates(texts: pd.Series, day_order: str) -> np.ndarray:
    positions, days = pd.factorize(texts.str.replace(rf",?[ T]{_CLOCK}$", "", regex=True))
    midnights = _since_1970(pd.Series(dates.iso_dates(list(days), day_order), dtype="str"))
    return midnights[positions] + np.nan_to_num(_elapsed(texts, before="[ T]"))


def plain(number: float, digits: int = 4) -> float:
    """For a sentence: rounded, and without a needless ".0"."""
    rounded = float(f"{number:.{digits}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded
