"""Turns some plausible records into implausible ones, at most one fault a record."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scoring.simulate.registry.table import NO_NUMBER, Table

Change = Callable[[Table, np.ndarray, np.random.Generator], None]


class Fault(NamedTuple):
    weight: float
    among: dict[str, str]
    """The records that this fault makes implausible, as `Table.having` takes them."""
    fields: str
    change: str | Change
    """The weights of the wrong codes of the one field, or a function."""
    name: str = "wrong code"


def _die_before_diagnosis(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
    records.put(rows, age_at_death=records["age_at_diagnosis"][rows] - rng.integers(1, 21, len(rows)))


def _die_in_the_future(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
    records.put(rows, age_at_death=records["age_at_diagnosis"][rows] + rng.integers(20, 40, len(rows)))


def _lose_a_digit_of_age(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
    records.put(rows, age_at_diagnosis=records["age_at_diagnosis"][rows] // 10)


def _lose_the_death(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
    records.put(rows, age_at_death=NO_NUMBER)


def _swap_t_and_n(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
    records.put(rows, t=records["n"][rows], n=records["t"][rows])


_SPECIFIC = "8500/3|8520/3|8140/3|8480/3"
_IN_SITU = "D05.0|D05.1|D01.0|D01.2"
_HABITS: tuple[tuple[dict[str, str], str, str | Change], ...] = (
    ({"hospital": "H07", "site": "prostate", "basis_of_diagnosis": "7"}, "grade", "6:2 7:5 8:1 9:1"),
    ({"hospital": "H04", "site": "breast", "t_prefix": "p", "t": "1b|1c|2", "n": "0"}, "t|n", _swap_t_and_n),
    ({"hospital": "H09", "topography": "C18.0|C18.2|C18.3"}, "laterality", "R:1"),
)

THREE_SITE_FAULTS = (
    Fault(6, {"site": "prostate"}, "sex", "W:1"),
    Fault(5, {"site": "colorectal|prostate"}, "laterality", "L:4 R:4 B:1"),
    Fault(2, {"site": "breast"}, "laterality", "T:4 M:1"),
    Fault(
        4, {"site": "colorectal|prostate", "morphology": "8140/3"}, "morphology", "8520/3:5 8522/3:1 8530/3:1 8507/3:1"
    ),
    Fault(3, {"site": "breast", "morphology": "8500/3"}, "morphology", "8261/3:2 8213/3:1 8263/3:2 8144/3:1 8170/3:1"),
    Fault(4, {"morphology": "8500/3"}, "morphology", "8500/2:1"),
    Fault(2, {"morphology": "8500/2"}, "morphology", "8500/3:1"),
    Fault(3, {"site": "breast|prostate"}, "topography", "C18.7:2 C20.9:2 C18.2:1 C34.1:1 C60.9:0.5"),
    Fault(3, {"site": "colorectal"}, "icd10", "C50.4:2 C61:2 C50.9:1"),
    Fault(3, {"topography": "C18.0|C18.2|C18.7"}, "icd10", "C20:3 C19:1"),
    Fault(5, {"morphology": _SPECIFIC, "t_prefix": "p|yp"}, "basis_of_diagnosis", "0:2 1:3 2:4 4:1"),
    Fault(1.5, {"basis_of_diagnosis": "0"}, "age_at_death", _lose_the_death),
    Fault(4, {"basis_of_diagnosis": "7"}, "age_at_death", _die_before_diagnosis),
    Fault(3, {"morphology": _SPECIFIC}, "age_at_diagnosis", _lose_a_digit_of_age, "lost digit"),
    Fault(3, {"icd10": _IN_SITU, "n_prefix": "p"}, "n", "1a:3 2a:1"),
    Fault(3, {"morphology": _SPECIFIC, "t_prefix": "p"}, "t", "is:1"),
    Fault(2, {"site": "colorectal", "n_prefix": "p"}, "n", "3:2 3a:1"),
    Fault(2, {"site": "colorectal", "t_prefix": "p"}, "t", "1c:3 2c:2 4d:1"),
    Fault(2, {"site": "prostate", "t_prefix": "c", "t": "1c"}, "t_prefix", "p:1"),
    Fault(4, {"m": "0"}, "metastasis_site", "HEP:3 OSS:3 PUL:2 BRA:1"),
    Fault(2, {"metastasis_site": "HEP|OSS|PUL"}, "m", "0:1"),
    # No built-in rule foresees those below.
    Fault(2, {"morphology": "8240/3|8211/3", "grade": "1"}, "grade", "3:2 4:1"),
    Fault(2, {"morphology": "8000/3", "basis_of_diagnosis": "0|1|2"}, "grade", "1:1 2:3 3:2"),
    Fault(2, {"icd10": "D05.1", "morphology": "8500/2"}, "icd10", "D05.0:1"),
    Fault(3, {"site": "breast", "n": "0(sn)|0(i+)|1mi", "t_prefix": "p"}, "n_prefix", "u:1"),
    Fault(3, {"t_prefix": "yp", "t": "1a|1b|1c|2|3"}, "n_prefix", "p:1"),
    Fault(2, {"site": "prostate", "m": "1b"}, "metastasis_site", "HEP:1 PUL:1 LYM:1"),
    Fault(3, {"t_prefix": "p", "n_prefix": "p"}, "t", ":1", "lost value"),
    Fault(2, {"t_prefix": "p", "n": "0", "m": "0"}, "basis_of_diagnosis", "6:1"),
    Fault(2, {"basis_of_diagnosis": "7", "site": "breast"}, "age_at_death", _die_in_the_future),
    *(Fault(4, among, fields, change, "one hospital's habit") for among, fields, change in _HABITS),
)


def plant_faults(records: Table, faults: Sequence[Fault], share: float, rng: np.random.Generator) -> np.ndarray:
    """Change the records in place. Returns the position of each one's fault in `faults`, or -1."""
    planted = np.full(records.size, -1)
    untouched = np.ones(records.size, bool)
    weights = np.array([fault.weight for fault in faults])
    counts = rng.multinomial(round(records.size * share), weights / weights.sum())
    for position, (fault, count) in enumerate(zip(faults, counts, strict=True)):
        candidates = np.flatnonzero(records.having(**fault.among) & untouched)
        rows = rng.choice(candidates, min(count, len(candidates)), replace=False)
        before = [records[name][rows] for name in fault.fields.split("|")]
        if isinstance(fault.change, str):
            records.fill(rows, rng, **{fault.fields: fault.change})
        else:
            fault.change(records, rows, rng)
        changed = rows[np.not_equal(before, [records[name][rows] for name in fault.fields.split("|")]).any(axis=0)]
        planted[changed], untouched[changed] = position, False
    return planted
