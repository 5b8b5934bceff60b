"""The statuses that a registry has coded: words, signs, flags, percentages or scores."""

import re

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading import Table
from scoring.reports.spelling import folded, regex
from scoring.reports.statuses import HER2, MARKERS, NEGATIVE, NOT_STATED, POSITIVE
from scoring.reports.values import her2_value, receptor_value
from scoring.values.cells import noted
from scoring.values.codes import plain_code
from scoring.values.distinct import distinct_values
from scoring.values.missing import without_markers
from scoring.values.roles import Columns

MOST_LOW_SCORES = 100
"""Among more HER2 scores than this, some are 2 or 3. If none is, 0 and 1 are flags."""

_FLAGS = {"0": NEGATIVE, "1": POSITIVE, "7": "", "9": "", "": ""}
"""As in NAACCR's summary items, where 7 and 9 are unknown."""
_STAGING_CODES = {10, 20, 30}
"""Positive, negative and borderline in Collaborative Stage, which look like percentages."""
_UNKNOWN_CODES = {88, 97, 98, 99}
_SHORT = {"p": POSITIVE, "n": NEGATIVE, "true": POSITIVE, "false": NEGATIVE, "not_stated": NOT_STATED}
_UNKNOWN = regex(r"\W*(?:none|unknown|unbekannt|неизвест\w+|not\s(?:avail|eval|perf|done|appl)\w*)?\W*")
_BARE_NUMBER = re.compile(r"[<>≤≥]?=?\s?(?:\d{1,2}-)?(?P<value>\d{1,9}(?:[.,]\d+)?)")
_NAMES_PERCENT = re.compile(r"(?i)%|percent|pct|prozent|процент")
_NAMES_SCORE = re.compile(r"(?i)score|ihc")
_UNREAD = translatable("Values of %(column)s that are no status, and count as not coded: %(count)s (lines %(lines)s).")


def coded_statuses(table: Table, columns: Columns) -> tuple[dict[str, pd.Series | str], list[Message]]:
    """Each marker's status by row, with notes. A bare number is read by what else its column holds."""
    coded: dict[str, pd.Series | str] = dict.fromkeys(MARKERS, "")
    notes, has_percentages = [], False
    for marker in filter(columns.__contains__, MARKERS):
        column = columns[marker]
        codes, written = distinct_values(table.frame[column])
        values = [folded(plain_code(value)) for value in without_markers(written)]
        statuses: list[str | None]
        if marker != HER2 and _are_percentages(values, column):
            has_percentages = True
            statuses = [_status(f"{value}%" if 0 <= _number(value) <= 100 else value, marker) for value in values]
            notes.append(Message("In %(column)s, a number is read as a percentage.", column=column))
        elif marker == HER2 and _are_scores(values, column, has_percentages and _are_few(values, codes)):
            statuses = [_status(f"{value}+" if value in ("1", "2", "3") else value, marker) for value in values]
            notes.append(Message("In %(column)s, a number is read as a score from 0 to 3+.", column=column))
        elif any(values) and set(values) <= _FLAGS.keys():
            statuses = [_FLAGS[value] for value in values]
            notes.append(Message("In %(column)s, 1 is read as positive and 0 as negative.", column=column))
        else:
            statuses = [_status(value, marker) for value in values]
        notes += noted(_UNREAD, table.lines[np.array([status is None for status in statuses])[codes]], column=column)
        coded[marker] = pd.Series(np.array([status or "" for status in statuses], object)[codes], dtype="str")
    return coded, notes


def _number(value: str) -> float:
    """The number that a cell holds without a unit, or −1."""
    bare = _BARE_NUMBER.fullmatch(value)
    return float(bare["value"].replace(",", ".")) if bare else -1


def _are_percentages(values: list[str], column: str) -> bool:
    numbers = set(map(_number, values)) - {-1}
    if numbers and (_NAMES_PERCENT.search(column) or any("%" in value for value in values)):
        return True
    shares = {number for number in numbers if number <= 100}
    # An immunoreactive score goes up to 12, and an H-score to 300.
    is_score = any(100 < number <= 300 for number in numbers)
    are_codes = shares <= _STAGING_CODES or (shares <= _STAGING_CODES | {0} and shares != numbers)
    return max(shares - _UNKNOWN_CODES, default=0) > 12 and not is_score and not are_codes


def _are_few(values: list[str], codes: np.ndarray) -> bool:
    return bool(np.array(list(map(bool, values)))[codes].sum() <= MOST_LOW_SCORES)


def _are_scores(values: list[str], column: str, beside_percentages: bool) -> bool:
    numbers = {value for value in values if value.isdigit()}
    if not numbers or not numbers <= {"0", "1", "2", "3", "7", "8", "9", "99"}:
        return False
    has_plus = any(value in ("1+", "2+", "3+") for value in values)
    return beside_percentages or has_plus or {"0", "3"} <= numbers or bool(_NAMES_SCORE.search(column))


def _status(value: str, marker: str) -> str | None:
    """The status that a cell codes, or None if unreadable: a bare number could be a share, a score or a code."""
    if short := _SHORT.get(value.replace(" ", "_")):
        return short
    read = her2_value(value, ish=False) if marker == HER2 else receptor_value(value)
    if read and not (value.isdigit() and value != "0"):
        return read.status
    return "" if _UNKNOWN.fullmatch(value) else None
