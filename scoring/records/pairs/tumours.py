"""What two records say of their persons and tumours, as far as the columns have meanings."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from scoring.oncology import tumour_codes
from scoring.oncology.multiple_primaries import Tumour, count_of
from scoring.records.pairs.comparison import UNSPECIFIC_TYPES
from scoring.records.settings import RecordSettings
from scoring.records.understood import ESTIMATED, NOTHING, Understood, sources_of
from scoring.values import dates
from scoring.values.coded import Coded, combine

_SIDE_NOT_STATED = {"naaccr": "3"}


class Tumours:
    """Each method takes pairs of rows as two columns, and answers for each. What is unknown never differs."""

    def __init__(self, records: pd.DataFrame, settings: RecordSettings) -> None:
        self._understood = Understood(records)
        self._settings = settings
        self._place = combine(_site, self._values("topography"), self._values("icd10"))
        self._histology = combine(tumour_codes.histology, self._values("morphology"))
        self._behaviour = combine(
            tumour_codes.implied_behaviour, *map(self._values, ("behaviour", "morphology", "icd10"))
        )
        self._side = self._sides()
        self._diagnosed = self._values("diagnosis_date")

    def counts(self, pairs: np.ndarray) -> np.ndarray:
        """How IARC's rules count them, as `Count` objects."""
        facts = (self._place, self._histology, self._behaviour, self._side)
        first, second = (map(Tumour, *(fact.take(rows).tolist() for fact in facts)) for rows in pairs.T)
        return np.array(list(map(cache(count_of), first, second)), object)

    def persons_differ(self, pairs: np.ndarray) -> np.ndarray:
        return _compared(self._values("sex"), pairs) | _compared(self._values("birth_date"), pairs, _dates_differ)

    def sides_differ(self, pairs: np.ndarray) -> np.ndarray:
        return _compared(self._side, pairs)

    def differences(self, pairs: np.ndarray) -> np.ndarray:
        """In how many they differ of the day of diagnosis, the side, and the place with its histology."""
        kind = _compared(self._place, pairs, _sites_differ) | _compared(self._histology, pairs, _types_differ)
        return np.sum([_compared(self._diagnosed, pairs, _dates_differ), self.sides_differ(pairs), kind], axis=0)

    def are_over_a_year_apart(self, pairs: np.ndarray) -> np.ndarray:
        first, last = (self._diagnosed.each(end)[pairs] for end in (dates.first_day, dates.last_day))
        return first.max(axis=1) - last.min(axis=1) > dates.A_YEAR

    def _values(self, meaning: str) -> Coded:
        return self._understood.values(next(iter(sources_of(meaning, self._settings)), NOTHING))

    def _sides(self) -> Coded:
        """The standard words do not tell left from right, so the codes do."""
        source = next(iter(sources_of("laterality", self._settings)), None)
        if source is None:
            return self._understood.values(NOTHING)
        not_stated = _SIDE_NOT_STATED.get(self._settings.coding)
        words, codes = self._understood.values(source), self._understood.values(source.fields[0])
        return combine(lambda word, code: code if word == "one_side" and code != not_stated else "", words, codes)


def _compared(facts: Coded, pairs: np.ndarray, differ: Callable[[str, str], bool] = str.__ne__) -> np.ndarray:
    one, other = facts.codes[pairs].T
    differing = (one != other) & facts.known[pairs].all(axis=1)
    differing[differing] = list(map(differ, *(facts.take(rows).tolist() for rows in pairs[differing].T)))
    return differing


def _dates_differ(one: str, other: str) -> bool:
    return ESTIMATED not in (one, other) and not (one.startswith(other) or other.startswith(one))


def _sites_differ(one: str, other: str) -> bool:
    one, other = one.removesuffix(".9"), other.removesuffix(".9")
    return not (one.startswith(other) or other.startswith(one))


def _types_differ(one: str, other: str) -> bool:
    return one not in UNSPECIFIC_TYPES and other not in UNSPECIFIC_TYPES


def _site(topography: str, icd10: str) -> str:
    return tumour_codes.topography_site(topography) or tumour_codes.icd10_site(icd10)
