"""Reports with their coded statuses, and their items: one for each marker of each report."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts, hash_tuples, scramble
from scoring.messages import InputError, Message, translatable
from scoring.reading import Table
from scoring.reports.spelling import folded, regex
from scoring.reports.statuses import HER2, MARKERS, NEGATIVE, NOT_STATED, POSITIVE
from scoring.reports.values import her2_value, receptor_value
from scoring.values.cells import ids, noted
from scoring.values.codes import plain_code
from scoring.values.distinct import distinct_values
from scoring.values.missing import without_markers
from scoring.values.roles import Columns

_FLAGS = {"0": NEGATIVE, "1": POSITIVE, "7": "", "9": "", "": ""}
"""As in NAACCR's summary items, where 7 and 9 are unknown."""
_SHORT = {"p": POSITIVE, "n": NEGATIVE, "true": POSITIVE, "false": NEGATIVE, "not_stated": NOT_STATED}
_UNKNOWN = regex(r"\W*(?:none|unknown|unbekannt|неизвест\w+|not\s(?:avail|eval|perf|done|appl)\w*)?\W*")
_UNREAD = translatable("Values of %(column)s that are no status, and count as not coded: %(count)s (lines %(lines)s).")
_EMPTY = translatable("Reports without text: %(count)s (lines %(lines)s).")


def parse_reports(table: Table, columns: Columns) -> tuple[pd.DataFrame, list[Message]]:
    """Each report's `id`, `patient`, `text`, the text's 64-bit `key` and each marker's coded status, with notes."""
    frame, notes = table.frame, []
    if frame.empty:
        raise InputError("The file holds no reports.")
    reports = pd.DataFrame({"text": frame[columns["text"]].astype("str").str.normalize("NFC")})
    reports["id"] = (frame[columns["id"]] if "id" in columns else pd.Series(range(1, len(frame) + 1))).astype("str")
    reports["key"] = hash_texts(reports["text"])
    reports["patient"] = pd.Series(ids(frame[columns["patient"]])).astype("str") if "patient" in columns else ""
    for marker in MARKERS:
        reports[marker], its_notes = _coded(table, columns[marker], marker) if marker in columns else ("", [])
        notes += its_notes
    return reports, [*notes, *_notes(reports, table.lines)]


def per_item(cells: pd.Series) -> np.ndarray:
    """A report's value for each of its items."""
    return cells.to_numpy().repeat(len(MARKERS))


def item_table(reports: pd.DataFrame) -> pd.DataFrame:
    """`marker`, the `label` as its column has it, `coded` where that is a status, and a `fingerprint`."""
    markers = np.tile(np.arange(len(MARKERS)), len(reports))
    items = pd.DataFrame({"marker": pd.Categorical.from_codes(markers, list(MARKERS))})
    items["label"] = pd.Series(reports[list(MARKERS)].to_numpy(object).ravel(), dtype="str")
    items["coded"] = items["label"].replace(NOT_STATED, "")
    # A verdict's outcome depends on the coded status, so equal reports are twins only if they share it.
    parts = hash_texts(items["marker"]), hash_texts(items["coded"]), scramble(per_item(reports["key"]))
    return items.assign(fingerprint=hash_tuples(*parts))


def detector_items(reports: pd.DataFrame) -> pd.DataFrame:
    return item_table(reports).assign(text=pd.Series(per_item(reports["text"]), dtype=object))


def _coded(table: Table, column: str, marker: str) -> tuple[pd.Series, list[Message]]:
    codes, values = distinct_values(table.frame[column])
    values, notes = [folded(plain_code(value)) for value in without_markers(values)], []
    if any(values) and set(values) <= _FLAGS.keys():
        statuses: list[str | None] = [_FLAGS[value] for value in values]
        notes.append(Message("In %(column)s, 1 is read as positive and 0 as negative.", column=column))
    else:
        statuses = [_status(value, marker) for value in values]
    notes += noted(_UNREAD, table.lines[np.array([status is None for status in statuses])[codes]], column=column)
    return pd.Series(np.array([status or "" for status in statuses], object)[codes], dtype="str"), notes


def _status(value: str, marker: str) -> str | None:
    """The status that a cell codes, or None if unreadable: a bare number could be a share, a score or a code."""
    if short := _SHORT.get(value.replace(" ", "_")):
        return short
    read = her2_value(value, ish=False) if marker == HER2 else receptor_value(value)
    if read and not (value.isdigit() and value != "0"):
        return read.status
    return "" if _UNKNOWN.fullmatch(value) else None


def _notes(reports: pd.DataFrame, lines: np.ndarray) -> Iterator[Message]:
    yield from noted(_EMPTY, lines[(reports["text"].str.strip() == "").to_numpy()])
    if repeated := int(reports["id"].duplicated().sum()):
        yield Message("Reports with the id of an earlier one: %(count)s.", count=repeated)
    if (reports[list(MARKERS)] == "").all(axis=None):
        yield Message(
            "No status is coded, so the least confident readings rank first, and a finding is a misread status."
        )
