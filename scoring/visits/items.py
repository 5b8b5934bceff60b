"""Diagnoses and medications as items: what an expert sees of each, where it is routed, and which are twins."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from scoring.hashing import hash_numbers, rehash
from scoring.oncology.sites import OTHER, site_of_codes
from scoring.values.numbers import rounded
from scoring.visits.graph import NOBODY, earlier_visits, timeline
from scoring.visits.table import DIAGNOSIS, LAB, MEDICATION, Visits, hashed

EARLIER_SHOWN = 3
ENTRY = ["type", "code", "label"]


class Charts:
    """Each item with its whole visit and the patient's last earlier visits."""

    def __init__(self, data: Visits) -> None:
        self.data = data
        self.visit_of_row, self.patients, times, timed = timeline(data.rows)
        self.visits = self.visit_of_row[data.items]
        self.earlier = earlier_visits(self.patients, times, EARLIER_SHOWN)
        gaps = np.round(times[:, None] - times[self.earlier])
        self.gaps = np.where((self.earlier != NOBODY) & timed[:, None], gaps, NOBODY).astype(int)

    def fingerprints(self) -> np.ndarray:
        """A 64-bit hash of all that `shown` gives. Verdicts are stored under it, so it must never change."""
        rows = self.data.rows
        entries = _mixed(*(hashed(rows[name]) for name in ENTRY))
        results = _mixed(entries, hashed(rows["result"]), hash_numbers(rows["value"].to_numpy()))
        is_lab = (rows["type"] == LAB).to_numpy()
        codes, labs = self._of_visits(entries, ~is_lab), self._of_visits(results, is_lab)
        before = np.where(self.earlier != NOBODY, codes[self.earlier], 0)
        charts = _mixed(entries[self.data.items], _mixed(codes, labs, *before.T, *self.gaps.T)[self.visits])
        sexes, ages = self.data.column("sex"), self.data.column("age")
        with_person = _mixed(charts, hashed(sexes), hash_numbers(ages.to_numpy()))
        return np.where((sexes != "") | ages.notna(), with_person, charts)

    def sites(self, sites: Mapping[str, Sequence[str]]) -> pd.Categorical:
        """All of a visit's items go to the first site that one of its diagnoses belongs to."""
        diagnoses = np.flatnonzero(self.data.rows["type"] == DIAGNOSIS)
        found = site_of_codes(self.data.rows["code"].iloc[diagnoses], sites)
        slugs = pd.Index([*sorted(set(found.categories) - {OTHER}), OTHER], dtype="str")
        of_visit = np.full(len(self.patients), len(slugs) - 1)
        np.minimum.at(of_visit, self.visit_of_row[diagnoses], slugs.get_indexer(found.categories)[found.codes])
        return pd.Categorical.from_codes(of_visit[self.visits], slugs)

    def shown(self, positions: np.ndarray) -> list[dict[str, Any]]:
        """`type`, `code` and `label`, then the `visit` and the `earlier` ones, as JSON."""
        visits = self.visits[positions]
        wanted = np.flatnonzero(np.isin(self.visit_of_row, np.c_[visits, self.earlier[visits]]))
        cells = self.data.rows.iloc[wanted][[*ENTRY, "value", "result", "sex", "age"]].to_numpy(object)
        rows_of = pd.Series(wanted).groupby(self.visit_of_row[wanted]).indices

        @cache
        def codes(visit: int) -> dict[str, Any]:
            return {
                "diagnoses": _codes(cells[rows_of[visit]], DIAGNOSIS),
                "medications": _codes(cells[rows_of[visit]], MEDICATION),
            }

        @cache
        def context(visit: int) -> dict[str, Any]:
            before = zip(self.earlier[visit].tolist(), self.gaps[visit].tolist(), strict=True)
            return {
                "visit": codes(visit)
                | {"labs": _labs(cells[rows_of[visit]])}
                | _person(*cells[rows_of[visit][0], -2:]),
                "earlier": [
                    codes(one) | {"days": None if days == NOBODY else days} for one, days in before if one != NOBODY
                ],
            }

        entries = self.data.rows.iloc[self.data.items[positions]][ENTRY].to_dict("records")
        return [entry | context(visit) for entry, visit in zip(entries, visits.tolist(), strict=True)]

    def _of_visits(self, keys: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """A key for each visit from its distinct rows, in any order."""
        keys, visits = keys[chosen], self.visit_of_row[chosen]
        distinct = ~pd.Series(_mixed(keys, visits)).duplicated().to_numpy()
        total = np.zeros(len(self.patients), np.uint64)
        np.add.at(total, visits[distinct], keys[distinct])
        return total


def _mixed(*keys: np.ndarray) -> np.ndarray:
    total = np.zeros(len(keys[0]), np.uint64)
    for key in keys:
        total = rehash(total ^ key.astype(np.uint64))
    return total


def _codes(cells: np.ndarray, wanted: str) -> list[list[str]]:
    """Pairs of code and label."""
    return sorted(map(list, {(code, label) for kind, code, label, *_ in cells if kind == wanted}), key=_by_name)


def _labs(cells: np.ndarray) -> list[list[Any]]:
    """Code, label, the lowest and highest value, and any results in words."""
    found: dict[tuple[str, str], tuple[set[float], set[str]]] = {}
    for _, code, label, value, result, *_ in cells[cells[:, 0] == LAB]:
        values, words = found.setdefault((code, label), (set(), set()))
        values.update([] if np.isnan(value) else [rounded(value, 6)])
        words.update([result] if result else [])
    return sorted(([*lab, sorted(values), sorted(words)] for lab, (values, words) in found.items()), key=_by_name)


def _person(sex: str, age: float) -> dict[str, Any]:
    """The patient's `sex` and `age`, where they are known."""
    return ({"sex": sex} if sex else {}) | ({} if np.isnan(age) else {"age": int(age)})


def _by_name(entry: list[Any]) -> tuple[str, str]:
    return (entry[1] or entry[0]).casefold(), entry[0]
