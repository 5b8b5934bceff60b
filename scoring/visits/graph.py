"""Visits as a graph. Diagnoses, medications and bucketed lab results are nodes; an edge is "observed in this visit"."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from scoring.order import seeded_hash
from scoring.visits.table import JUDGED, LAB, Visits, code_labels, hashed

BUCKET_LIMITS = (0.05, 0.2, 0.8, 0.95)
"""The quantiles of a lab's values that part very low, low, usual, high and very high."""
FEWEST_LAB_ROWS = 3
HISTORY = 8
NOBODY = -1


class Node(NamedTuple):
    type: str
    code: str
    """Empty for the node that stands for every code of the type that was not seen in fitting."""
    bucket: int = NOBODY
    result: str = ""


@dataclass(frozen=True)
class Graph:
    """Visits are ordered by patient and time, so nothing depends on the order of the file."""

    edges: sparse.csr_array
    """Visits by nodes."""
    patients: np.ndarray
    """The 64-bit key of each visit's patient."""
    times: np.ndarray
    """Rises with the order of a patient's visits. NaN is a visit whose place is not known."""
    timed: np.ndarray
    """Whether the time is a day, and not merely a place in the order of the visits' ids."""

    def __len__(self) -> int:
        return len(self.patients)

    def take(self, visits: np.ndarray) -> Self:
        return type(self)(self.edges[visits], self.patients[visits], self.times[visits], self.timed[visits])

    def folds(self, count: int, seed: int) -> np.ndarray:
        return (seeded_hash(self.patients, seed) % np.uint64(count)).astype(int)

    def evened(self, most: int) -> Self:
        """The graph of each patient's first `most` visits, so that one patient's chart does not pass for the rule."""
        return self.take(np.flatnonzero(pd.Series(self.patients).groupby(self.patients).cumcount() < most))

    def by_patient(self) -> sparse.csr_array:
        """Patients by nodes: in how many visits each was observed."""
        patient = np.unique(self.patients, return_inverse=True)[1]
        return incidence(patient, np.arange(len(self)), (patient.max() + 1, len(self))) @ self.edges

    @cached_property
    def history(self) -> tuple[np.ndarray, np.ndarray]:
        """Each visit's last `HISTORY` earlier visits, latest first, and the days since each (NaN if not known)."""
        earlier = earlier_visits(self.patients, self.times, HISTORY)
        known = (earlier != NOBODY) & self.timed[:, None]
        return earlier, np.where(known, self.times[:, None] - self.times[earlier], np.nan)


class Placed(NamedTuple):
    graph: Graph
    visits: np.ndarray
    """The visit of each item."""
    nodes: np.ndarray


class Timeline(NamedTuple):
    visit_of_row: np.ndarray
    patients: np.ndarray
    times: np.ndarray
    timed: np.ndarray


def timeline(rows: pd.DataFrame) -> Timeline:
    """Order the visits by patient and time. If none of a patient's has a time, their ids order them, shorter first."""
    by_visit = rows.groupby(["patient", "visit"], observed=True)
    visits = by_visit["day"].min().reset_index()
    visits["key"] = hashed(visits["patient"])
    visits["visit"] = visits["visit"].astype("str")
    visits["length"] = visits["visit"].str.len()
    visits["timed"] = visits.groupby("key")["day"].transform("count") > 0
    visits = visits.sort_values(["key", "day", "length", "visit"])
    times = visits["day"].where(visits["timed"], visits.groupby("key").cumcount())
    place = np.argsort(visits.index.to_numpy()).astype(np.int32)
    return Timeline(place[by_visit.ngroup()], visits["key"].to_numpy(), times.to_numpy(), visits["timed"].to_numpy())


def earlier_visits(patients: np.ndarray, times: np.ndarray, most: int) -> np.ndarray:
    """Each visit's `most` last earlier visits. One at the same time, or without a time, is not earlier."""
    places = np.arange(len(patients))
    new_patient = np.r_[True, patients[1:] != patients[:-1]]
    new_time = new_patient | np.r_[True, times[1:] != times[:-1]]
    first, first_at_time = (np.maximum.accumulate(np.where(new, places, 0)) for new in (new_patient, new_time))
    earlier = first_at_time[:, None] - np.arange(1, most + 1)
    return np.where((earlier >= first[:, None]) & ~np.isnan(times)[:, None], earlier, NOBODY)


@dataclass(frozen=True)
class Nodes:
    """The diagnoses, then the medications, then the lab results."""

    all: list[Node]
    limits: pd.DataFrame
    """For each lab, the values that part its buckets."""
    labels: dict[tuple[str, str], str]

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        labs = rows.loc[(rows["type"] == LAB) & rows["value"].notna(), ["code", "value"]]
        limits = labs.groupby("code", observed=True)["value"].quantile(np.array(BUCKET_LIMITS)).unstack()
        limits.index = limits.index.astype("str")
        positions, found = _nodes_of(rows, limits)
        counts = np.bincount(positions)
        kept = {node for node, count in zip(found, counts, strict=True) if node.type != LAB or count >= FEWEST_LAB_ROWS}
        kept |= {Node(name, "") for name in JUDGED}
        return cls(sorted(kept, key=lambda node: (node.type == LAB, node)), limits, code_labels(rows))

    @cached_property
    def types(self) -> np.ndarray:
        """0 for a diagnosis, 1 for a medication and 2 for a lab result."""
        return np.array([(*JUDGED, LAB).index(node.type) for node in self.all])

    def place(self, data: Visits) -> Placed:
        visit_of_row, *about_visits = timeline(data.rows)
        positions, found = _nodes_of(data.rows, self.limits)
        number = {node: number for number, node in enumerate(self.all)}
        nodes = np.array([number.get(node, number.get(Node(node.type, ""), NOBODY)) for node in found], np.int32)
        nodes = nodes[positions]
        known = nodes != NOBODY
        edges = incidence(visit_of_row[known], nodes[known], (len(about_visits[0]), len(self.all)))
        return Placed(Graph(edges, *about_visits), visit_of_row[data.items], nodes[data.items])


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(len(rows), bool), (rows.astype(np.int32), columns.astype(np.int32))), shape=shape
    ).astype(np.float32)


def _nodes_of(rows: pd.DataFrame, limits: pd.DataFrame) -> tuple[np.ndarray, list[Node]]:
    """Each row's position among the distinct nodes."""
    lab = limits.index.get_indexer(rows["code"].cat.categories)[rows["code"].cat.codes]
    measured = np.flatnonzero((lab != NOBODY) & (rows["type"] == LAB) & rows["value"].notna())
    buckets = np.full(len(rows), NOBODY, np.int8)
    values = rows["value"].to_numpy()[measured]
    buckets[measured] = sum(
        (values >= limit if share < 0.5 else values > limit)
        for share, limit in ((share, column.to_numpy()[lab[measured]]) for share, column in limits.items())
    )
    groups = rows[["type", "code", "result"]].assign(bucket=buckets).groupby(list(Node._fields), observed=True)
    return groups.ngroup().to_numpy(), [Node(*key) for key in groups.size().index]
