"""From a table of text to what experts are shown and what detectors compute on."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message, shortened, translatable
from scoring.observations.measures import FEWEST_VALUES, has_common_zero, measures, name_of, numbers_in
from scoring.observations.strays import MainUnits
from scoring.observations.two_numbers import first_numbers, second_number
from scoring.reading import Table
from scoring.values import cells
from scoring.values.coded import Coded, combine
from scoring.values.numbers import EXACT, ages
from scoring.values.roles import Columns
from scoring.values.times import HOUR

ROW = "row"
"""Among the numbers of a wide table's values, the row that each stood in."""
_NAMED = 10
_NO_MODIFIER = ("", "@")
_LAB_FLAG = re.compile(r"(?<=\d) ?(?:\(?(?:HH?|LL?)\)?|\*|[↑↓]{1,2})$")
"""A laboratory marks a high or low result so."""
_READERS: dict[str, Callable[[pd.Series], pd.Categorical]] = {
    "patient": cells.ids,
    "code": cells.codes,
    "name": cells.names,
    "modifier": cells.names,
}
# i2b2 writes letters, and OMOP the ids of its operator concepts.
_SIGNS = {
    **dict.fromkeys(["<", "<=", "≤", "L", "LE", "4171756", "4171754"], "<"),
    **dict.fromkeys([">", ">=", "≥", "G", "GE", "4172704", "4171755"], ">"),
    **dict.fromkeys(["", "=", "E", "4172703"], ""),
}
_EMPTY = translatable("Rows without a result, which are not scored: %(count)s (lines %(lines)s).")
_NO_NUMBER = translatable("Results that are no number, which are not scored: %(count)s (lines %(lines)s).")
_BOUNDED = translatable("Results with < or >, which are read as bounds: %(count)s (lines %(lines)s).")
_NO_CODE = translatable("Rows without a code, which are not scored: %(count)s (lines %(lines)s).")
_TOO_FEW = translatable(
    "Codes with fewer than %(fewest)s values in a unit, which are too few to score: %(count)s (%(codes)s)."
)
_STRAY = translatable("Rare or missing units, which are judged against their code’s main unit: %(count)s (%(codes)s).")
_COMMON_ZERO = translatable(
    "Codes in which 0 is so common that it counts as a result: %(count)s (%(codes)s). Does it stand for a missing "
    "value there? Then accept a range that leaves it out."
)


class Observations(NamedTuple):
    texts: pd.DataFrame
    """Tidy text for each role. `value` takes in `text` and `operator`, as in "<0.5" or "positive"."""
    numbers: pd.DataFrame
    """`value` (120 for 120/80), `time` and `age` as numbers or NaN, and the `bound` of results such as "<0.5"."""

    @property
    def data(self) -> pd.DataFrame:
        """What the detectors take."""
        texts = self.texts.drop(columns=["id", "reporter"], errors="ignore")
        data = texts.assign(**self.numbers.drop(columns=ROW, errors="ignore"))
        results = self.texts["value"].array
        seconds = np.array([second_number(text) if "/" in text else np.nan for text in results.categories], float)
        return data if np.isnan(seconds).all() else data.assign(second=seconds[results.codes])


def parse_observations(table: Table, columns: Columns) -> tuple[Observations, list[Message]]:
    texts = _texts(table.frame, columns)
    read = Observations(texts, _numbers(texts, columns, table))
    return read, [*_line_notes(texts, read.data, table.lines), *table_notes(read.data)]


def _texts(frame: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    texts = {role: _READERS.get(role, cells.texts)(frame[name]) for role, name in columns.items() if role != "id"}
    for role in ("text", "operator"):
        if role in texts:
            texts["value"] = _combined(texts["value"], texts.pop(role), partial(_completed, is_text=role == "text"))
    if "modifier" in texts:
        modifiers = texts.pop("modifier")
        texts |= {role: _combined(texts[role], modifiers, _modified) for role in ("code", "name") if role in texts}
    return pd.DataFrame(texts | ({"id": frame[columns["id"]].array} if "id" in columns else {}))


def _numbers(texts: pd.DataFrame, columns: Columns, table: Table) -> pd.DataFrame:
    results = cells.texts(texts["value"], lambda written: first_numbers([_LAB_FLAG.sub("", each) for each in written]))
    values, bounds = cells.results(pd.Series(results), columns["value"], table)
    found = {"value": values, "bound": bounds}
    if "time" in texts:
        found["time"] = cells.times(texts["time"], columns["time"], table, HOUR)[0]
    if "age" in texts:
        found["age"] = cells.read_each(texts["age"], ages)
    return pd.DataFrame(found)


def _line_notes(texts: pd.DataFrame, data: pd.DataFrame, lines: np.ndarray) -> Iterator[Message]:
    """Notes that account for each value that is not scored as written."""
    no_number, empty = data["value"].isna(), texts["value"] == ""
    concerned = {
        _EMPTY: empty,
        _NO_NUMBER: no_number & ~empty,
        _BOUNDED: ~no_number & (data["bound"] != EXACT),
        _NO_CODE: texts["code"] == "",
    }
    if "time" in texts:
        concerned[cells.UNREAD_TIMES] = data["time"].isna() & (texts["time"] != "")
    for sentence, rows in concerned.items():
        yield from cells.noted(sentence, lines[rows.to_numpy()])


def table_notes(data: pd.DataFrame) -> Iterator[Message]:
    """Notes on the table as a whole. Unlike the others, they name no lines."""
    if "patient" not in data or (data["patient"] == "").all():
        yield Message("No column names the patient, so no value is compared with its patient’s other values.")
    elif "time" not in data:
        yield Message("No column gives the time, so a patient’s values are compared in no particular order.")
    by_measure, values = dict(measures(data)), numbers_in(data, "value")
    main_units = MainUnits.of(data, by_measure)
    strays = main_units.strays(data, by_measure)
    concerned = {
        _TOO_FEW: [rows for measure, rows in by_measure.items() if measure[0] not in main_units.by_code],
        _STRAY: [stray.rows for stray in strays.values()],
        _COMMON_ZERO: [
            rows
            for measure, rows in by_measure.items()
            if measure in main_units.modelled and _is_often_off(values[rows])
        ],
    }
    for sentence, groups in concerned.items():
        if groups:
            names = shortened([name_of(data, rows[0]) for rows in groups[: _NAMED + 1]], _NAMED)
            yield Message(sentence, fewest=FEWEST_VALUES, count=len(groups), codes=names)


def _is_often_off(values: np.ndarray) -> bool:
    """Whether 0 is common and stands apart from the other values, so that it would otherwise be flagged."""
    others = values[values != 0]
    return has_common_zero(values) and len(others) > 0 and np.quantile(others, 0.05) > max(np.median(others) / 3, 2)


def _combined(first: pd.Categorical, second: pd.Categorical, join: Callable[[str, str], str]) -> pd.Categorical:
    return cells.categories(*combine(join, *(Coded.of(pd.Series(column)) for column in (first, second))))


def _modified(code: str, modifier: str) -> str:
    return f"{code} {modifier}" if code and modifier not in _NO_MODIFIER else code


def _completed(number: str, text: str, *, is_text: bool) -> str:
    """A result with what a second column adds to it: a sign such as "<", or a result in words."""
    if text in _SIGNS and number:
        return _SIGNS[text] + number.lstrip("<>≤≥" if _SIGNS[text] else "")
    # Some warehouses store 0 as the number of a result such as "positive", and 120 as that of 120/80.
    says_more = text.startswith(("<", ">", "≤", "≥")) or not number.strip("0.,") or first_numbers([text]) != [text]
    return text if is_text and text and says_more else number
