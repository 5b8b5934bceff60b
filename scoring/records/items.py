"""Records as items: what identifies each, where it is routed, and which are twins."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from scoring.records.encoding import distinct_values
from scoring.records.settings import RecordSettings
from scoring.records.sites import site_of


def record_items(frame: pd.DataFrame, settings: RecordSettings, sites: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """`source_id`, `site`, `group` and `fingerprint` of each record in the stored frame."""
    ids = frame[settings.id_column] if settings.id_column else pd.Series(np.arange(1, len(frame) + 1))
    return pd.DataFrame(
        {
            "source_id": ids.astype(str).array,
            "site": site_of(frame, settings, sites),
            "group": _groups(frame, settings),
            "fingerprint": fingerprints(frame, [column.name for column in settings.shown]),
        }
    )


def fingerprints(frame: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """A 64-bit hash of each row's named values as written, whatever the order of the columns.

    Verdicts are stored under it, so it must never change.
    """
    total = np.zeros(len(frame), np.uint64)
    for name in columns:
        codes, values = distinct_values(frame[name])
        named = np.array([f"{name}\x1f{value}" for value in values], object)
        total += pd.util.hash_array(named, categorize=False)[codes]
    return total


def _groups(frame: pd.DataFrame, settings: RecordSettings) -> np.ndarray:
    """One number for each patient. A record that names no patient is a group of its own."""
    groups = np.arange(len(frame))
    if column := settings.patient_column or settings.id_column:
        patients, names = pd.factorize(frame[column].astype(str))
        unnamed = names.isin(["", *settings.missing_markers])[patients]
        groups = np.where(unnamed, groups + len(names), patients)
    return groups.astype(np.uint64)
