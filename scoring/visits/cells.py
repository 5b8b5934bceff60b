"""Columns of text as names, types, days and lab results. Each distinct value is read once."""

import re
import unicodedata

import numpy as np
import pandas as pd

from scoring.values import dates, parsing, spelling
from scoring.values.cells import categories, tidied
from scoring.values.distinct import distinct_values
from scoring.visits.table import DIAGNOSIS, LAB, MEDICATION

_TYPES = {
    DIAGNOSIS: re.compile(r"diag.*|dx|d|condition.*|icd.*|problems?"),
    MEDICATION: re.compile(r"med|meds|medi[ck]a.*|medicines?|m|rx|drug.*|prescription.*|arznei.*"),
    LAB: re.compile(r"lab.*|l|tests?|measurements?"),
}


def names(cells: pd.Series) -> pd.Categorical:
    """Ids of patients and visits. A spreadsheet's 17.0 is 17."""
    return tidied(cells, spell=lambda values: [re.sub(r"^(\d+)\.0$", r"\1", value) for value in values])


def codes(cells: pd.Series) -> pd.Categorical:
    """Codes that differ only in letter case are one, in the commonest spelling."""
    counts = np.bincount(distinct_values(cells)[0])
    return tidied(cells, spell=lambda values: spelling.commonest_spelling(values, counts.tolist()))


def type_named(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word).strip().casefold()
    return next((name for name, words in _TYPES.items() if words.fullmatch(plain)), "")


def types(cells: pd.Series) -> pd.Categorical:
    return tidied(cells, spell=lambda values: list(map(type_named, values)))


def days(cells: pd.Series, day_order: str = "") -> tuple[np.ndarray, np.ndarray]:
    """Dates as days since 1970, or plain numbers as they are; and which filled cells are neither."""
    column = tidied(cells)
    values = column.categories.tolist()
    if not day_order and dates.leaves_order_open(values):
        raise dates.day_order_question(str(cells.name))
    # A compact date such as 20240131 would pass for a number.
    written = pd.Series([dates.iso_dates([v])[0] if v.isdigit() and len(v) == 8 else v for v in values], dtype="str")
    found, is_number = parsing.hours(written.tolist(), day_order), written.map(spelling.is_number).to_numpy(bool)
    if np.isfinite(found[~is_number]).any():
        found = np.where(is_number, np.nan, found / 24)
    return found[column.codes], (np.isnan(found) & (written != "").to_numpy())[column.codes]


def results(cells: pd.Series, decimal_mark: str = "") -> tuple[np.ndarray, pd.Categorical]:
    """Each lab result as a number, or else in words."""
    column = tidied(cells)
    values = column.categories.tolist()
    if not decimal_mark and spelling.leaves_mark_open(values) and any("," in value for value in values):
        raise parsing.mark_question(str(cells.name))
    numbers = parsing.results(values, decimal_mark)[0]
    words = [value.casefold() if np.isnan(number) else "" for value, number in zip(values, numbers, strict=True)]
    return numbers[column.codes], categories(column.codes, words)
