"""Proposes the columns that tell records and patients apart."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from scoring.records.profile import Profile
from scoring.records.proposal.column_use import has_id_header, has_patient_header, holds_dates
from scoring.records.proposal.layouts import Layout, among
from scoring.records.settings import Column

_OF_PATIENT = ("sex", "birth_date")
_OF_TUMOUR = ("topography", "icd10", "morphology", "diagnosis_date")


def patient_by_header(identifiers: Sequence[Profile], layout: Layout) -> str:
    names = [profile.name for profile in identifiers]
    named = among(names, layout.patient) or [profile.name for profile in identifiers if has_patient_header(profile)]
    return named[0] if named else ""


def patient_by_values(profiles: Iterable[Profile], frame: pd.DataFrame, columns: Mapping[str, Column]) -> str:
    """A column whose values mostly differ, and are otherwise shared by the tumours of one person."""
    person, tumour = ([c.name for c in columns.values() if c.meaning in kind] for kind in (_OF_PATIENT, _OF_TUMOUR))
    # Two strangers have the same sex half of the time, so it takes more of them to tell.
    fewest = 3 if any(columns[name].meaning == "birth_date" for name in person) else 15
    for profile in profiles if person and tumour else ():
        if profile.name in columns or not 0.5 * profile.rows < profile.distinct < profile.filled:
            continue
        repeated = [value for value, count in zip(profile.values[:100], profile.counts, strict=False) if count > 1]
        if len(repeated) >= fewest and not holds_dates(profile):
            rows = frame.loc[frame[profile.name].isin(repeated), [profile.name, *person, *tumour]]
            people, tumours = (len(rows.drop_duplicates([profile.name, *kind])) for kind in (person, tumour))
            are_unlike = rows[person].value_counts(normalize=True).max() <= 0.75
            if are_unlike and people <= 1.1 * len(repeated) and tumours >= 1.7 * len(repeated):
                return profile.name
    return ""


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
