"""From a table of text to what experts are shown and what detectors compute on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.observations.measures import FEWEST_VALUES, measures, name_of
from scoring.reading import Table
from scoring.values import cells
from scoring.values.numbers import EXACT, ages
from scoring.values.roles import Columns
from scoring.values.times import HOUR

_NAMED = 10
_READERS: dict[str, Callable[[pd.Series], pd.Categorical]] = {
    "patient": cells.ids,
    "code": cells.codes,
    "name": cells.names,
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


class Observations(NamedTuple):
    texts: pd.DataFrame
    """Tidy text for each role. `value` takes in `text` and `operator`, as in "<0.5" or "positive"."""
    numbers: pd.DataFrame
    """`value`, `time` and `age` as numbers or NaN, and the `bound` of results such as "<0.5"."""

    @property
    def data(self) -> pd.DataFrame:
        """What the detectors take."""
        return self.texts.drop(columns="id", errors="ignore").assign(**self.numbers)


def parse_observations(table: Table, columns: Columns) -> tuple[Observations, list[Message]]:
    texts = _texts(table.frame, columns)
    read = Observations(texts, _numbers(texts, columns, table))
    return read, [*_line_notes(texts, read.data, table.lines), *table_notes(read.data)]


def _texts(frame: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    texts = {role: _READERS.get(role, cells.texts)(frame[name]) for role, name in columns.items() if role != "id"}
    for role in ("text", "operator"):
        if role in texts:
            texts["value"] = _completed(texts["value"], texts.pop(role), is_text=role == "text")
    return pd.DataFrame(texts | ({"id": frame[columns["id"]].array} if "id" in columns else {}))


def _numbers(texts: pd.DataFrame, columns: Columns, table: Table) -> pd.DataFrame:
    values, bounds = cells.results(texts["value"], columns["value"], table)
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
    if small := [name_of(data, rows[0]) for _, rows in measures(data) if len(rows) < FEWEST_VALUES]:
        yield Message(
            "Codes with fewer than %(fewest)s values in a unit, which are too few to score: %(count)s (%(codes)s).",
            fewest=FEWEST_VALUES,
            count=len(small),
            codes=small[:_NAMED] + ["…"] * (len(small) > _NAMED),
        )


def _completed(value: pd.Categorical, other: pd.Categorical, *, is_text: bool) -> pd.Categorical:
    """Each result with what a second column adds to it: a sign such as "<", or a result in words."""
    values, others = list(value.categories), list(other.categories)
    codes, pairs = pd.factorize(value.codes.astype(np.int64) * len(others) + other.codes)

    def result(number: str, text: str) -> str:
        if text in _SIGNS and number:
            return _SIGNS[text] + number.lstrip("<>≤≥" if _SIGNS[text] else "")
        # Some warehouses store 0 as the number of a result such as "positive".
        says_more = text.startswith(("<", ">", "≤", "≥")) or not number.strip("0.,")
        return text if is_text and text and says_more else number

    places = (divmod(pair, len(others)) for pair in pairs.tolist())
    return cells.categories(codes, [result(values[first], others[second]) for first, second in places])
