"""Lets a rare code borrow from its family: it is pooled with its nearest relative in ICD, in ATC or by name."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.values import cells
from scoring.visits.codes import ATC, ICD9, ICD10, Classifications
from scoring.visits.table import JUDGED, MEDICATION, Visits

FEWEST_PATIENTS = 5
"""With fewer patients, what goes with a code is mostly chance."""
LARGEST_NAMED_FAMILY = 12
"""A first word that more drugs share, as in “Drug 1”, names no substance."""
_MIXED_CATEGORIES = (f"{ICD9}E", f"{ICD9}V", f"{ICD10}Z")
"""In these chapters three characters hold unrelated things, such as the history of any cancer."""
_NO_SUBSTANCE = {"sodium", "natrium", "potassium", "kalium", "calcium", "magnesium", "vitamin"}

Entry = tuple[str, str]
"""A type and a code."""


class Families:
    """A rare code's stand-in is its nearest relative that is common, or else the commonest of its whole family."""

    def __init__(self, rows: pd.DataFrame, classifications: Classifications) -> None:
        self.classifications = classifications
        patients = rows[rows["type"].isin(JUDGED)].groupby(["type", "code"], observed=True)["patient"].nunique()
        self.patients: dict[Entry, int] = patients.to_dict()
        lineages = self._lineages(rows)
        sizes = Counter(family for lineage in lineages.values() for family in lineage)
        self.heads = {
            family: entry
            for entry in sorted(lineages, key=lambda entry: (self.patients[entry], entry))
            for family in lineages[entry]
            if not family.islower() or sizes[family] <= LARGEST_NAMED_FAMILY
        }
        self.stand_ins = {entry: self._stand_in(entry, lineage) for entry, lineage in lineages.items()}

    def pooled(self, data: Visits) -> Visits:
        """The visits with each rare or unseen code replaced by its stand-in, and that one's label."""
        rows = data.rows
        groups = rows.groupby(["type", "code"], observed=True)
        entries, lineages = groups.size().index.tolist(), self._lineages(rows)
        codes = [self.stand_ins.get(entry) or self._stand_in(entry, lineages.get(entry, [])) for entry in entries]
        pooled = cells.categories(groups.ngroup().to_numpy(), codes)
        is_own = np.array([code == own for code, (_, own) in zip(codes, entries, strict=True)])[groups.ngroup()]
        labels = cells.where(is_own, rows["label"].array, cells.blank(len(rows)))
        return replace(data, rows=rows.assign(code=pooled, label=labels))

    def patients_of_items(self, data: Visits) -> np.ndarray:
        """How many patients had each item's code in fitting."""
        groups = data.rows.iloc[data.items].groupby(["type", "code"], observed=True)
        return np.array([self.patients.get(entry, 0) for entry in groups.size().index], int)[groups.ngroup()]

    def _stand_in(self, entry: Entry, lineage: list[str]) -> str:
        relatives = [entry, *(self.heads[family] for family in lineage if family in self.heads)]
        return next((each for each in relatives if self.patients.get(each, 0) >= FEWEST_PATIENTS), relatives[-1])[1]

    def _lineages(self, rows: pd.DataFrame) -> dict[Entry, list[str]]:
        """The families of each diagnosis and medication, narrowest first, by its commonest standard code."""
        entries = rows[["type", "code"]].assign(standard=self.classifications.standard_codes(rows))
        counts = entries[rows["type"].isin(JUDGED)].groupby(list(entries), observed=True).size()
        commonest_last = sorted(zip(counts.tolist(), counts.index.tolist(), strict=True))
        return {(kind, code): _lineage(kind, code, standard) for _, (kind, code, standard) in commonest_last}


def _lineage(kind: str, code: str, standard: str) -> list[str]:
    """An ICD code's families end at its category, an ATC code's at its third level, and a name's at its substance."""
    if standard:
        widest = standard.index(" ") + 1 + (4 if standard.startswith((ATC, *_MIXED_CATEGORIES)) else 3)
        return [standard[:length] for length in range(len(standard), widest - 1, -1)]
    words = re.findall(r"[^\W_]+", code.casefold())
    if kind == MEDICATION and words and words[0].isalpha():
        return [" ".join(words[:length]) for length in range(len(words), words[0] in _NO_SUBSTANCE, -1)]
    return []
