"""Where two records differ, in the columns that experts see."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.records.cleaning import cleaned
from scoring.records.settings import RecordSettings

MOST_WORDED = 4


class Difference(NamedTuple):
    column: str
    own: str
    other: str


def differences_between(
    frame: pd.DataFrame, settings: RecordSettings, rows: np.ndarray, partners: np.ndarray
) -> list[list[Difference]]:
    """For each row and its partner. Two spellings of a value are no difference, and free text is not quoted."""
    found: list[list[Difference]] = [[] for _ in rows]
    columns = sorted(settings.shown, key=lambda column: column.role != "clinical") if len(rows) else []
    for column in columns:
        if column.why != "free_text":
            # Only the whole column tells how its dates and codes are to be read.
            values = cleaned(frame, settings, [column.name])[column.name]
            own, other = (values.iloc[each].to_numpy(object) for each in (rows, partners))
            for place in np.flatnonzero(own != other).tolist():
                found[place].append(Difference(column.name, own[place], other[place]))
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
