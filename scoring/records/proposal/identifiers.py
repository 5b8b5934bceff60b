"""Proposes the columns that tell records and patients apart."""

from collections.abc import Mapping, Sequence

import pandas as pd

from scoring.records.profile import Profile
from scoring.records.proposal.column_use import has_id_header, has_patient_header
from scoring.records.proposal.layouts import Layout, among
from scoring.records.settings import Column

_OF_PATIENT = ("sex", "birth_date")
_OF_TUMOUR = ("topography", "icd10", "morphology", "diagnosis_date")


def patient_column(
    identifiers: Sequence[Profile], layout: Layout, frame: pd.DataFrame, columns: Mapping[str, Column]
) -> str:
    names = [profile.name for profile in identifiers]
    named = among(names, layout.patient) or [profile.name for profile in identifiers if has_patient_header(profile)]
    repeating = (p.name for p in identifiers if p.distinct < p.filled and _has_several_tumours(p.name, frame, columns))
    return named[0] if named else next(repeating, "")


def id_column(identifiers: Sequence[Profile], layout: Layout, patient: str) -> str:
    """The identifier that best tells rows apart. A few repeats are faults to report, not a reason to pass it over.

    A patient can have several tumours, so their number serves only where nothing says that the table has any such.
    """

    def fits(profile: Profile) -> bool:
        if profile.name == patient or has_patient_header(profile):
            return profile.distinct == profile.rows and not among([profile.name], layout.patient)
        return profile.distinct >= (0.5 if has_id_header(profile) else 0.9) * profile.rows

    def merit(profile: Profile) -> tuple[int, ...]:
        is_of_layout = bool(among([profile.name], layout.record))
        is_of_records = not has_patient_header(profile)
        return is_of_layout, has_id_header(profile), is_of_records, profile.distinct, "uuid" not in profile.words

    best = max(filter(fits, identifiers), key=merit, default=None)
    return best.name if best else ""


def _has_several_tumours(name: str, frame: pd.DataFrame, columns: Mapping[str, Column]) -> bool:
    """Whether the rows that share a number are mostly one person's, but not one tumour's."""
    person, tumour = ([c.name for c in columns.values() if c.meaning in kind] for kind in (_OF_PATIENT, _OF_TUMOUR))
    rows = frame.loc[frame[name].duplicated(keep=False) & (frame[name] != ""), [name, *person, *tumour]]
    numbers = rows[name].nunique()
    people, tumours = (len(rows.drop_duplicates([name, *kind])) for kind in (person, tumour))
    return bool(person) and numbers >= 3 and people <= 1.1 * numbers and tumours >= 1.7 * numbers
