"""Which rows of a long table can't be used, and when a ranking of the rest would mislead."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scoring.dataset import most_left_out
from scoring.messages import Message, translatable
from scoring.reading import Table
from scoring.values import cells
from scoring.values.roles import Columns
from scoring.visits.columns import names_other_entry, types_named
from scoring.visits.table import DIAGNOSIS, JUDGED, LAB, MEDICATION

WORDS_NAMED = 10
UNKNOWN_SHARE = 0.05
"""Where a type has no row, unknown words on this share of the rows are taken to be its name."""
FEWEST_TO_TELL = 100
"""Among fewer entries, chance alone can leave each with a code or a patient of its own."""

_CAUSES = {
    "type": translatable(
        "Rows left out, as their type (%(words)s) is not diagnosis, medication or lab: %(count)s (lines %(lines)s)."
    ),
    "visit": translatable("Rows left out, as they name no visit: %(count)s (lines %(lines)s)."),
    "code": translatable("Rows left out, as they have no code: %(count)s (lines %(lines)s)."),
}
_MOSTLY_LOST = {
    DIAGNOSIS: translatable("Most diagnoses can’t be used: %(count)s of %(all)s. %(causes)s"),
    MEDICATION: translatable("Most medications can’t be used: %(count)s of %(all)s. %(causes)s"),
}
_UNKNOWN_TYPES = translatable(
    "The table seems to lack its diagnoses or its medications, and these types are not understood: %(words)s. "
    "Write diagnosis, medication or lab in their place, or remove their rows."
)
OBSTACLES = (*_MOSTLY_LOST.values(), _UNKNOWN_TYPES)


def nothing_to_compare(rows: pd.DataFrame) -> Message | None:
    """An obstacle where no entry has anything to be judged by, as when a column of ids plays another role."""
    entries = rows[rows["type"].isin(JUDGED)]
    if len(entries) < FEWEST_TO_TELL:
        return None
    if entries["code"].is_unique:
        return Message("No code occurs twice, so nothing can be compared. Check which column holds the code.")
    if rows["patient"].is_unique and (rows["sex"] == "").all() and rows["age"].isna().all():
        return Message(
            "No patient has two entries, so nothing can be compared. Check which columns hold the patient and the "
            "visit."
        )
    return None


class Losses:
    """The rows of a long table that lack a type, a visit or a code. `kept` marks the others."""

    def __init__(self, table: Table, columns: Columns) -> None:
        frame = table.frame
        self._lines = table.lines
        self._words = cells.texts(frame[columns["type"]])
        self._types = cells.texts(frame[columns["type"]], types_named)
        self._lacking: dict[str, np.ndarray] = {}
        self.kept = np.ones(len(frame), bool)
        visits, codes = cells.ids(frame[columns["visit"]]), cells.names(frame[columns["code"]])
        for role, values in zip(_CAUSES, (self._types, visits, codes), strict=True):
            self._lacking[role] = self.kept & (values == "")
            self.kept &= ~self._lacking[role]

    def notes(self) -> list[Message]:
        """The causes, and then any obstacle."""
        return [*self._causes(~self.kept), *list(self._obstacles())[:1]]

    def _causes(self, chosen: np.ndarray) -> Iterator[Message]:
        for role, sentence in _CAUSES.items():
            lost = chosen & self._lacking[role]
            words = {"words": self._commonest_words(lost)} if role == "type" else {}
            yield from cells.noted(sentence, self._lines[lost], **words)

    def _obstacles(self) -> Iterator[Message]:
        """The losses that stop an import. Labs are only context, and outpatients' often have no visit."""
        for name, sentence in _MOSTLY_LOST.items():
            own = self._types == name
            if 2 * (lost := int((own & ~self.kept).sum())) > own.sum():
                yield Message(sentence, count=lost, all=int(own.sum()), causes=list(self._causes(own)))
        counted = self._types != LAB
        yield from most_left_out(int((counted & ~self.kept).sum()), int(counted.sum()), list(self._causes(counted)))
        unknown = (self._types == "") & ~self._words.isin(list(filter(names_other_entry, self._words.categories)))
        if not all((self._types == name).any() for name in JUDGED) and unknown.sum() > UNKNOWN_SHARE * counted.sum():
            yield Message(_UNKNOWN_TYPES, words=self._commonest_words(unknown))

    def _commonest_words(self, chosen: np.ndarray) -> str:
        counts = self._words[chosen].value_counts().sort_values(ascending=False, kind="stable")
        return ", ".join(f"“{word}”" for word in counts[counts > 0].index[:WORDS_NAMED])
