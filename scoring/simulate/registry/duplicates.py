"""Registers some tumours a second time."""

import numpy as np

from scoring.simulate.registry.icd10 import icd10_of
from scoring.simulate.registry.patients import calendar_parts, derive_age_and_year, ordinals
from scoring.simulate.registry.table import Table

DUPLICATE = "duplicate"
SLIPPED_DUPLICATE = "duplicate with a slip"
SLIPS = ("date_of_birth", "date_of_diagnosis", "topography", "morphology")
"""The fields in which a second report differs. Each slip leaves a record that is plausible by itself."""
_NEIGHBOURS = dict(
    pair.split(":")
    for pair in [
        *("C50.4:C50.9", "C50.8:C50.9", "C50.2:C50.8", "C18.7:C18.9", "C18.2:C18.0", "C34.1:C34.9", "C34.3:C34.9"),
        *("C67.2:C67.9", "C16.3:C16.9", "C25.0:C25.9", "8500/3:8010/3", "8140/3:8010/3", "8071/3:8070/3"),
        *("8743/3:8720/3", "8310/3:8312/3", "8097/3:8090/3", "8130/3:8120/3"),
    ]
)


def make_duplicates(copies: Table, first_new_patient: int, rng: np.random.Generator) -> np.ndarray:
    """Gives half of the copies a new patient id, and half one slip. Returns each one's slipped field, if any."""
    as_new_patient = np.flatnonzero(rng.random(copies.size) < 0.5)
    copies.put(as_new_patient, patient=first_new_patient + np.arange(len(as_new_patient)))
    slips = np.full(copies.size, "", object)
    slips[: copies.size // 2] = rng.choice(SLIPS, copies.size // 2)
    for name in ("topography", "morphology"):
        neighbours = copies.apply(lambda code: _NEIGHBOURS.get(code, code), name)
        slips[(slips == name) & (neighbours == copies[name])] = "date_of_birth"
        copies.put(slips == name, **{name: neighbours[slips == name]})
    moved = slips == "topography"
    copies.put(moved, icd10=copies.apply(icd10_of, "topography", "morphology")[moved])
    # An earlier day keeps the diagnosis before the death, but a death certificate is its own day's.
    slips[(slips == "date_of_diagnosis") & copies.having(basis_of_diagnosis="0")] = "date_of_birth"
    for name in ("date_of_birth", "date_of_diagnosis"):
        rows = np.flatnonzero(slips == name)
        copies[name][rows] = _slip_dates(copies[name][rows], rng)
        derive_age_and_year(copies, rows)
    return slips


def _slip_dates(days: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Day and month swapped where that gives an earlier date, or else a day or a month too early."""
    year, month, day = calendar_parts(days)
    earlier = np.where(
        rng.random(len(days)) < 0.7, days - rng.integers(1, 10, len(days)), ordinals(year, month - 1, day)
    )
    return np.where(day < month, ordinals(year, day, month), earlier)
