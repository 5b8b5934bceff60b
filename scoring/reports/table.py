"""Reports with their coded statuses, and their items: one for each marker of each report."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts, hash_tuples, scramble
from scoring.messages import InputError, Message, translatable
from scoring.reading import Table
from scoring.reading.table import named_lines
from scoring.reports.coded import coded_statuses
from scoring.reports.joining import joined_rows
from scoring.reports.languages import is_foreign
from scoring.reports.statuses import MARKERS, NOT_STATED
from scoring.values.cells import ids, noted, texts
from scoring.values.roles import Columns

_EMPTY = translatable("Reports without text: %(count)s (lines %(lines)s).")
_FOREIGN = translatable(
    "Reports that are not in English, German or Bulgarian, and get a low confidence: %(count)s (lines %(lines)s)."
)


def parse_reports(table: Table, columns: Columns) -> tuple[pd.DataFrame, list[Message]]:
    """Each report's `id`, `patient`, `text`, the text's 64-bit `key` and each marker's coded status, with notes."""
    frame = table.frame
    if frame.empty:
        raise InputError("The file holds no reports.")
    reports = pd.DataFrame({"text": frame[columns["text"]].astype("str").str.normalize("NFC")})
    reports["id"] = (frame[columns["id"]] if "id" in columns else pd.Series(range(1, len(frame) + 1))).astype("str")
    reports["patient"] = pd.Series(ids(frame[columns["patient"]])).astype("str") if "patient" in columns else ""
    coded, notes = coded_statuses(table, columns)
    reports, first_rows = joined_rows(reports.assign(**coded), table, columns)
    if len(reports) < len(frame):
        notes.append(Message("Rows with one id are joined. Reports: %(count)s.", count=len(reports)))
    if "reporter" in columns:
        reports["reporter"] = texts(frame[columns["reporter"]]).take(first_rows)
    reports.insert(2, "key", hash_texts(reports["text"]))
    lines = table.lines[first_rows]
    return reports, [*notes, *_language_notes(reports["text"], lines), *_notes(reports, lines)]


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


def _language_notes(texts: pd.Series, lines: np.ndarray) -> Iterator[Message]:
    foreign = lines[np.array(list(map(is_foreign, texts.tolist())), bool)]
    if 2 * len(foreign) > (texts.str.strip() != "").sum():
        raise InputError(
            "Most reports are in a language that can’t be read: %(count)s (lines %(lines)s). "
            "Give reports in English, German or Bulgarian.",
            count=len(foreign),
            lines=named_lines(foreign),
        )
    return noted(_FOREIGN, foreign)


def _notes(reports: pd.DataFrame, lines: np.ndarray) -> Iterator[Message]:
    yield from noted(_EMPTY, lines[(reports["text"].str.strip() == "").to_numpy()])
    if repeated := int(reports["id"].duplicated().sum()):
        yield Message("Reports with the id of an earlier one: %(count)s.", count=repeated)
    if (reports[list(MARKERS)] == "").all(axis=None):
        yield Message(
            "No status is coded, so the least confident readings rank first, and a finding is a misread status."
        )
