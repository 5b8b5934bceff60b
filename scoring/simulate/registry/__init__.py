"""A simulated cancer-registry extract with known faults, for the demo and for benchmarks.

The frequencies are rough impressions of a European registry. They are not epidemiological data.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scoring.simulate.registry.all_site_faults import ALL_SITE_FAULTS
from scoring.simulate.registry.duplicates import DUPLICATE, SLIPPED_DUPLICATE, make_duplicates
from scoring.simulate.registry.faults import THREE_SITE_FAULTS, plant_faults
from scoring.simulate.registry.patients import add_dates, assign_hospitals, assign_patients
from scoring.simulate.registry.profiles import THREE_SITES
from scoring.simulate.registry.sites import SITES
from scoring.simulate.registry.stages import add_stages
from scoring.simulate.registry.table import Table
from scoring.simulate.registry.tumours import draw_tumours

FAULTY_SHARE = 0.06
MEAN_DAYS_TO_REGISTER = 60
_TUMOUR_COLUMNS = (
    *("icd10", "topography", "morphology", "grade", "laterality", "basis_of_diagnosis"),
    *("t_prefix", "t", "n_prefix", "n", "m_prefix", "m", "metastasis_site"),
)
_THREE_SITE_COLUMNS = ("sex", "age_at_diagnosis", "age_at_death", *_TUMOUR_COLUMNS, "year", "hospital")
_ALL_SITE_COLUMNS = (
    *("sex", "date_of_birth", "date_of_diagnosis", "age_at_diagnosis", *_TUMOUR_COLUMNS, "stage", "tumour_size_mm"),
    *("nodes_examined", "nodes_positive", "vital_status", "date_of_last_contact", "date_of_death", "year", "hospital"),
)


def simulate_all_sites(
    n: int = 21_000,
    seed: int = 0,
    *,
    hospitals: int = 12,
    years: range = range(2017, 2025),
    faulty_share: float = FAULTY_SHARE,
    duplicate_share: float = 0.005,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`n` tumours of all sites in oBDS coding, in the order of their registration, and their truth, as text.

    The truth has `id`, `implausible` (0 or 1), the faulty `fields` between bars, the kind of `fault`, and for a second
    registration of a tumour the id of the first, `duplicate_of`. A duplicate's `fields` are those that slipped.
    """
    rng = np.random.default_rng(seed)
    distinct = n - round(n * duplicate_share)
    tumours = draw_tumours(distinct, SITES, years, rng)
    assign_hospitals(tumours, hospitals, rng)
    add_dates(tumours, years, rng)
    assign_patients(tumours, rng)
    add_stages(tumours, rng)
    registered = tumours["date_of_diagnosis"] + rng.exponential(MEAN_DAYS_TO_REGISTER, distinct)
    planted = plant_faults(tumours, ALL_SITE_FAULTS, faulty_share, rng)

    originals = rng.choice(np.flatnonzero(planted < 0), n - distinct, replace=False)
    copies = tumours.take(originals)
    slips = make_duplicates(copies, distinct, rng)
    registered_again = registered[originals] + rng.exponential(MEAN_DAYS_TO_REGISTER, copies.size)
    order = np.concatenate([registered, registered_again]).argsort()
    rows = np.concatenate([np.arange(distinct), originals])[order]
    records = tumours.take(rows)
    places = order.argsort()
    records.put(places[distinct:], **copies)

    ids = _numbered("T", np.arange(n))
    truth = _truth(ids, planted[rows], [fault.fields for fault in ALL_SITE_FAULTS])
    truth["fault"] = _labelled(planted[rows], [fault.name for fault in ALL_SITE_FAULTS])
    truth["duplicate_of"] = ""
    for name, values in {
        "implausible": "1",
        "fields": slips,
        "fault": np.where(slips == "", DUPLICATE, SLIPPED_DUPLICATE),
        "duplicate_of": ids.take(places[originals]).to_numpy(),
    }.items():
        truth.loc[places[distinct:], name] = values
    patient_ids = _numbered("P", pd.factorize(records["patient"])[0])
    return _as_text(records, _ALL_SITE_COLUMNS, record_id=ids, patient_id=patient_ids), truth


def simulate_registry(n: int = 21_000, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A narrow table of breast, colorectal and prostate tumours, and its truth (`id,implausible,fields`), as text.

    It has no dates, patients or duplicates."""
    rng = np.random.default_rng(seed)
    shares = {"breast": 42, "colorectal": 28, "prostate": 30}
    sites = {site: profile._replace(share=shares[site]) for site, profile in THREE_SITES.items()}
    records = draw_tumours(n, sites, range(2019, 2025), rng)
    planted = plant_faults(records, THREE_SITE_FAULTS, FAULTY_SHARE, rng)
    ids = _numbered("T", np.arange(n))
    truth = _truth(ids, planted, [fault.fields for fault in THREE_SITE_FAULTS])
    return _as_text(records, _THREE_SITE_COLUMNS, record_id=ids), truth


def _numbered(prefix: str, positions: np.ndarray) -> pd.Series:
    return prefix + pd.Series(positions + 1, dtype="int64[pyarrow]").astype(str).str.pad(7, fillchar="0")


def _labelled(planted: np.ndarray, labels: Sequence[str]) -> pd.Series:
    return pd.Series(pd.array(["", *labels], dtype=str).take(planted + 1))


def _truth(ids: pd.Series, planted: np.ndarray, fields: Sequence[str]) -> pd.DataFrame:
    implausible = _labelled(planted, ["1"] * len(fields)).replace("", "0")
    return pd.DataFrame({"id": ids, "implausible": implausible, "fields": _labelled(planted, fields)})


def _as_text(records: Table, columns: Sequence[str], **ids: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(ids | {name: records.as_text(name) for name in columns})
