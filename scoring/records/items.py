"""Records as items: what identifies each, where it is routed, and which are twins."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from scoring.oncology.sites import PAPER_SITES, site_of_codes
from scoring.records.cleaning import cleaned
from scoring.records.settings import RecordSettings
from scoring.values.codes import plain_ids
from scoring.values.distinct import distinct_values
from scoring.values.fingerprints import fingerprints
from scoring.values.missing import trimmed


def record_items(frame: pd.DataFrame, settings: RecordSettings, sites: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """`source_id`, `site`, `group` and `fingerprint` of each record in the stored frame."""
    return pd.DataFrame(
        {
            "source_id": record_names(frame, settings).array,
            "site": site_of(frame, settings, sites),
            "group": _groups(frame, settings),
            "fingerprint": fingerprints(frame, [column.name for column in settings.shown]),
        }
    )


def record_names(frame: pd.DataFrame, settings: RecordSettings) -> pd.Series:
    """Such as "0042-2" for a patient's second tumour. A tumour's number without its patient's is no name."""
    if not settings.naming_columns:
        return pd.Series(np.arange(1, len(frame) + 1)).astype(str)
    names, *numbers = (frame[name].astype(str) for name in settings.naming_columns)
    for number in numbers:
        names = names.where((names == "") | (number == ""), names + "-" + number)
    return names


def site_of(
    frame: pd.DataFrame, settings: RecordSettings, sites: Mapping[str, Sequence[str]] = PAPER_SITES
) -> pd.Categorical:
    no_codes = pd.Series(pd.Categorical.from_codes(np.zeros(len(frame), np.int8), [""]))
    if not (name := settings.site_column):
        return site_of_codes(no_codes, sites)
    meaning = settings.column(name).meaning
    codes = (cleaned(frame, settings, [name]) if meaning else frame)[name]
    return site_of_codes(codes, sites, are_topographies=meaning == "topography")


def _groups(frame: pd.DataFrame, settings: RecordSettings) -> np.ndarray:
    """One number for each patient. A record that names no patient is a group of its own."""
    groups = np.arange(len(frame))
    if column := settings.patient_column or settings.id_column:
        numbers, names = _numbered(frame[column], settings)
        groups = np.where((names == "")[numbers], groups + len(names), numbers)
    return groups.astype(np.uint64)


def id_numbers(frame: pd.DataFrame, column: str, settings: RecordSettings) -> np.ndarray:
    """One number for each id in the column. It is -1 where the id is missing, and for all if the column is ""."""
    if not column:
        return np.full(len(frame), -1)
    numbers, names = _numbered(frame[column], settings)
    return np.where((names == "")[numbers], -1, numbers)


def _numbered(ids: pd.Series, settings: RecordSettings) -> tuple[np.ndarray, pd.Index]:
    positions, written = distinct_values(ids)
    merged, names = pd.factorize(pd.Index(plain_ids(trimmed(written, settings.missing_markers)), dtype="str"))
    return merged[positions], names
