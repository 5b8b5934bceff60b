"""Where two records differ, in the columns that experts see."""

from typing import NamedTuple

import numpy as np

from scoring.messages import Message
from scoring.records.cleaning import Cleaner
from scoring.records.settings import RecordSettings

MOST_WORDED = 4


class Difference(NamedTuple):
    column: str
    own: str
    other: str


def differences_between(
    cleaned: Cleaner, settings: RecordSettings, rows: np.ndarray, partners: np.ndarray
) -> list[list[Difference]]:
    """For each row and its partner. Two spellings of a value are no difference, and free text is not quoted."""
    found: list[list[Difference]] = [[] for _ in rows]
    columns = sorted(settings.shown, key=lambda column: column.role != "clinical") if len(rows) else []
    for name, cells in cleaned([column.name for column in columns if column.why != "free_text"]).items():
        own, other = (cells.array.take(each).astype(object) for each in (rows, partners))
        for place in np.flatnonzero(own != other).tolist():
            found[place].append(Difference(str(name), own[place], other[place]))
    return found


def worded(differences: list[Difference]) -> Message:
    if not differences:
        return Message("No value differs.")
    sentences = [
        Message("%(column)s is %(own)s here and %(other)s there.", column=column, own=_said(own), other=_said(other))
        for column, own, other in differences[:MOST_WORDED]
    ]
    if further := differences[MOST_WORDED:]:
        sentences.append(Message("Further columns that differ: %(count)s.", count=len(further)))
    return Message("%(text)s", text=sentences)


def _said(value: str) -> Message | str:
    return value or Message("missing")
