"""From a table of text to what experts are shown and what detectors compute on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.observations.columns import ROLES
from scoring.observations.measures import FEWEST_VALUES, measures, name_of
from scoring.reading import ReadOptions, Table
from scoring.values import cells, dates, parsing, spelling
from scoring.values.distinct import distinct_values
from scoring.values.roles import Columns

_NAMED = 10
_EMPTY = translatable("Rows without a result, which are not scored: %(count)s (lines %(lines)s).")
_NO_NUMBER = translatable("Results that are no number, which are not scored: %(count)s (lines %(lines)s).")
_BOUNDED = translatable("Results with < or >, which are read as bounds: %(count)s (lines %(lines)s).")
_NO_CODE = translatable("Rows without a code, which are not scored: %(count)s (lines %(lines)s).")
_NO_TIME = translatable("Times that can’t be read, which count as missing: %(count)s (lines %(lines)s).")


class Observations(NamedTuple):
    texts: pd.DataFrame
    """Tidy text for each role. `value` takes in `text` and `operator`, as in "<0.5" or "positive"."""
    numbers: pd.DataFrame
    """`value`, `time` and `age` as numbers or NaN, and the `bound` of results such as "<0.5"."""

    @property
    def data(self) -> pd.DataFrame:
        """What the detectors take."""
        return self.texts.drop(columns="id", errors="ignore").assign(**self.numbers)


def loaded(table: Table, columns: Columns) -> tuple[Observations, list[Message]]:
    ROLES.check(columns, table.frame.columns)
    texts = _texts(table.frame, columns)
    read = Observations(texts, _numbers(texts, columns, table.options))
    return read, list(_notes(texts, read.data, table.lines))


def _texts(frame: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    texts = {
        role: cells.tidied(frame[name], cells.MISSING if role in ("code", "name") else (*cells.MISSING, "NA"))
        for role, name in columns.items()
        if role != "id"
    }
    for role in ("text", "operator"):
        if role in texts:
            texts["value"] = _completed(texts["value"], texts.pop(role), is_text=role == "text")
    return pd.DataFrame(texts | ({"id": frame[columns["id"]].array} if "id" in columns else {}))


def _numbers(texts: pd.DataFrame, columns: Columns, options: ReadOptions) -> pd.DataFrame:
    positions, values = distinct_values(texts["value"])
    if not options.decimal_mark and spelling.leaves_mark_open([value.strip(" <>=≤≥") for value in values]):
        raise parsing.mark_question(columns["value"])
    numbers, bounds = parsing.results(values, options.decimal_mark or "")
    found = {"value": numbers[positions], "bound": bounds[positions]}
    if "time" in texts:
        positions, times = distinct_values(texts["time"])
        if not options.day_order and dates.leaves_order_open(times):
            raise dates.day_order_question(columns["time"])
        found["time"] = parsing.hours(times, options.day_order or "")[positions]
    if "age" in texts:
        found["age"] = cells.each(texts["age"], lambda ages: parsing.results(ages)[0])
    return pd.DataFrame(found)


def _notes(texts: pd.DataFrame, data: pd.DataFrame, lines: np.ndarray) -> Iterator[Message]:
    """Accounts for each value that is not scored as written."""
    no_number, empty = data["value"].isna(), texts["value"] == ""
    concerned = {
        _EMPTY: empty,
        _NO_NUMBER: no_number & ~empty,
        _BOUNDED: ~no_number & (data["bound"] != parsing.EXACT),
        _NO_CODE: texts["code"] == "",
    }
    if "time" in texts:
        concerned[_NO_TIME] = data["time"].isna() & (texts["time"] != "")
    for sentence, rows in concerned.items():
        yield from cells.noted(sentence, lines[rows.to_numpy()])
    if "patient" not in texts:
        yield Message("No column names the patient, so no value is compared with its patient’s other values.")
    if small := [name_of(data, rows[0]) for _, rows in measures(data) if len(rows) < FEWEST_VALUES]:
        yield Message(
            "Codes with fewer than %(fewest)s values in a unit, which are too few to score: %(count)s (%(codes)s).",
            fewest=FEWEST_VALUES,
            count=len(small),
            codes=small[:_NAMED] + ["…"] * (len(small) > _NAMED),
        )


def _completed(value: pd.Categorical, other: pd.Categorical, *, is_text: bool) -> pd.Categorical:
    values, others = list(value.categories), list(other.categories)
    codes, pairs = pd.factorize(value.codes.astype(np.int64) * len(others) + other.codes)
    signs = parsing.operators(others)

    def result(number: str, text: str, sign: float) -> str:
        if not np.isnan(sign) and number:
            return {parsing.BELOW: "<", parsing.ABOVE: ">"}.get(int(sign), "") + number.lstrip("<>≤≥" if sign else "")
        # Some warehouses store 0 as the number of a result such as "positive".
        says_more = text.startswith(("<", ">", "≤", "≥")) or not number.strip("0.,")
        return text if is_text and text and says_more else number

    places = (divmod(pair, len(others)) for pair in pairs.tolist())
    return cells.categories(codes, [result(values[first], others[second], signs[second]) for first, second in places])
