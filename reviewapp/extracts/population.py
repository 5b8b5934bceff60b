"""The items that a study, or a ranking made for one, is about."""

from collections.abc import Sequence
from typing import Any, Self

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from scoring.messages import InputError
from scoring.order import item_keys, seeded_hash
from scoring.values import dates
from scoring.values.codes import icd, morphology
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed
from scoring.values.numbers import is_number, plain_numbers


class Population(msgspec.Struct, frozen=True):
    sites: list[str] = []
    filters: dict[str, list[str]] = {}
    """The values to keep, for each attribute."""
    distinct: bool = False
    """Keep one of the items that are equal in every variable."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return msgspec.convert(stored, cls)

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def rows(self, data: ExtractData) -> np.ndarray:
        kept = np.ones(len(data.items), bool)
        if self.sites:
            kept &= data.items["site"].isin(self.sites).to_numpy()
        for name, values in self.filters.items():
            if (cleaned := data.attribute(name)) is None:
                raise InputError("The extract has no column “%(column)s” to filter by.", column=name)
            # The page offers cleaned values with their counts, so each of those stands for itself alone.
            offered = set(cleaned.unique()).intersection(values)
            others = [value for value in values if value not in offered]
            kept &= cleaned.isin(offered | cleaned_spellings(data, cleaned, others)).to_numpy()
        rows = np.flatnonzero(kept)
        if not len(rows):
            raise InputError("The filter keeps no item. Choose a wider one.")
        return _one_of_each(data, rows) if self.distinct else rows


def cleaned_spellings(data: ExtractData, cleaned: pd.Series, typed: Sequence[str]) -> set[str]:
    """The values of `cleaned`, one of the extract's attributes, that a person means by the typed ones.

    The file's own spelling comes first, since the whole column decided whether 1.234 is a thousand, or 03/04 March.
    """
    if not typed:
        return set()
    codes, values = distinct_values(cleaned)
    by_cleaned = _by_search_key(values, values)
    by_written = by_cleaned
    if (written := data.kind.as_written(data, str(cleaned.name))) is not None:
        written_codes, written_values = distinct_values(written)
        pairs = pd.DataFrame({"written": written_codes, "cleaned": codes}).drop_duplicates()
        by_written = _by_search_key(
            [written_values[code] for code in pairs["written"]], [values[code] for code in pairs["cleaned"]]
        )
    meant = set()
    for key in _search_keys(typed):
        candidates = [by_written.get(key), *map(by_cleaned.get, _search_keys([key, *_standard_spellings(key)]))]
        meant |= next(filter(None, candidates), set())
    return meant


def _standard_spellings(value: str) -> list[str]:
    """The value as it would be cleaned in a column of diagnoses, morphologies, numbers or dates."""
    as_number = plain_numbers([value])[0] if is_number(value) and not value.isdigit() else value
    return [icd(value), morphology(value), as_number, *dates.iso_dates([value])]


def _search_keys(values: Sequence[str]) -> list[str]:
    return [value.casefold() for value in trimmed(values)]


def _by_search_key(spellings: Sequence[str], cleaned: Sequence[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for key, value in zip(_search_keys(spellings), cleaned, strict=True):
        found.setdefault(key, set()).add(value)
    return found


def _one_of_each(data: ExtractData, rows: np.ndarray) -> np.ndarray:
    # Which of the equal items stays must not depend on the order of the file.
    shuffled = rows[np.argsort(seeded_hash(item_keys(data.items.iloc[rows]), 0), kind="stable")]
    return np.sort(shuffled[~data.variables.iloc[shuffled].duplicated().to_numpy()])
