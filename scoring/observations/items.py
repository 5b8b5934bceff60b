"""Observations as items: where each is routed, and the part of its series that is shown with it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scoring.observations.measures import in_time_order, measure_numbers, numbers_in, patient_numbers
from scoring.oncology.sites import OTHER
from scoring.order import seeded_hash
from scoring.values.cells import categories
from scoring.values.codes import mapped_code
from scoring.values.distinct import distinct_values
from scoring.values.fingerprints import fingerprints

SHOWN = ("value", "unit", "code", "name", "time", "age", "sex", "race")
"""The fields that an expert sees. The patient's id is never among them."""
EACH_SIDE = 6


@dataclass(frozen=True)
class Windows:
    """Each row with up to `EACH_SIDE` rows of its series before and after it."""

    order: np.ndarray
    """The rows by series and time."""
    place: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    """Each row's own position in `order`, and those that bound its window."""

    @classmethod
    def of(cls, data: pd.DataFrame) -> Self:
        series = _series_numbers(data)
        order = in_time_order(series, numbers_in(data, "time"), numbers_in(data, "value"))
        place = np.empty(len(data), np.intp)
        place[order] = np.arange(len(data))
        sizes = np.bincount(series)
        ends = np.cumsum(sizes)
        start, stop = (ends - sizes)[series], ends[series]
        return cls(order, place, np.maximum(start, place - EACH_SIDE), np.minimum(stop, place + EACH_SIDE + 1))

    def of_rows(self, rows: np.ndarray) -> tuple[np.ndarray, list[int], list[int]]:
        """The rows of their windows one after the other, where each window ends, and each row's place in its own."""
        start, sizes = self.start[rows], self.stop[rows] - self.start[rows]
        ends = np.cumsum(sizes)
        places = np.arange(sizes.sum()) + np.repeat(start - (ends - sizes), sizes)
        return self.order[places], ends.tolist(), (self.place[rows] - start).tolist()


def _series_numbers(data: pd.DataFrame) -> np.ndarray:
    numbers, names = measure_numbers(data)
    return pd.factorize(patient_numbers(data).astype(np.int64) * len(names) + numbers)[0]


def observation_items(texts: pd.DataFrame, windows: Windows, site_codes: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """`source_id`, `site`, `group` and `fingerprint` of each row."""
    return pd.DataFrame(
        {
            "source_id": source_ids(texts),
            "site": _sites(texts["code"], site_codes),
            "group": patient_numbers(texts).astype(np.uint64),
            "fingerprint": _fingerprints(texts, windows),
        }
    )


def source_ids(texts: pd.DataFrame) -> pd.Series:
    return (texts["id"] if "id" in texts else pd.Series(np.arange(1, len(texts) + 1))).astype(str)


def own_fingerprints(texts: pd.DataFrame, columns: Collection[str] = SHOWN) -> np.ndarray:
    return seeded_hash(fingerprints(texts, [name for name in columns if name in texts]), 0)


def _fingerprints(texts: pd.DataFrame, windows: Windows) -> np.ndarray:
    sums = np.append(np.uint64(0), np.cumsum(own_fingerprints(texts, ("time", "value"))[windows.order]))
    return own_fingerprints(texts) + sums[windows.stop] - sums[windows.start]


def _sites(column: pd.Series, site_codes: Mapping[str, Sequence[str]]) -> pd.Categorical:
    """The site that names the code, or else the longest beginning of it."""
    owners = {code.casefold(): slug for slug, codes in site_codes.items() for code in codes}
    positions, codes = distinct_values(column)
    return categories(positions, [mapped_code(code.casefold(), owners) or OTHER for code in codes])
