"""Proposes the columns that tell records and patients apart."""

import re
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from scoring.records.profile import Profile
from scoring.records.proposal.column_use import has_id_header, has_patient_header, holds_dates
from scoring.records.proposal.layouts import Layout, among
from scoring.records.settings import Column

_OF_PATIENT = ("sex", "birth_date")
_OF_TUMOUR = ("topography", "icd10", "morphology", "diagnosis_date")
_TUMOUR_NUMBER_HEADER = re.compile(r"(?:(?:lfd|no|nr|num|number) )?tumou?r ?(?:record )?(?:id|no|nr|num|number|nummer)")
_FEWEST_LATER_TUMOURS = 3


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


def tumour_number(profiles: Iterable[Profile], frame: pd.DataFrame, layout: Layout, patient: str) -> str:
    """The one of these columns that counts each patient's tumours, by its header or else by its values."""
    others = [profile for profile in profiles if patient and profile.name != patient and profile.filled]
    if of_layout := among([profile.name for profile in others], layout.tumour_number):
        return of_layout[0]
    counts = [p for p in others if re.fullmatch(r"0*1", p.values[0]) and p.share(str.isdigit) == 1]
    if named := [profile.name for profile in counts if _TUMOUR_NUMBER_HEADER.fullmatch(profile.words)]:
        return named[0]
    if not counts:
        return ""
    rows = frame.loc[
        frame[patient].duplicated(keep=False) & (frame[patient] != ""), [patient, *(p.name for p in counts)]
    ]
    later = int(rows.duplicated(patient).sum())
    for profile in counts if later >= _FEWEST_LATER_TUMOURS else ():
        # Some patients' first tumours may lie outside the file.
        is_mostly_first = profile.rows - profile.counts[0] <= 3 * later
        if is_mostly_first and rows.duplicated([patient, profile.name]).sum() <= 0.05 * later:
            return profile.name
    return ""


def id_column(identifiers: Sequence[Profile], layout: Layout, patient: str, *, has_tumour_numbers: bool) -> str:
    """The identifier that best tells rows apart. A few repeats are faults to report, not a reason to pass it over.

    A patient can have several tumours, so their number serves only where nothing says that the table has any such.
    """

    def fits(profile: Profile) -> bool:
        if profile.name == patient or has_patient_header(profile):
            may_repeat = has_tumour_numbers or among([profile.name], layout.patient)
            return profile.distinct == profile.rows and not may_repeat
        return profile.distinct >= (0.5 if has_id_header(profile) else 0.9) * profile.rows

    def merit(profile: Profile) -> tuple[int, ...]:
        is_of_layout = bool(among([profile.name], layout.record))
        is_of_records = not has_patient_header(profile)
        return is_of_layout, has_id_header(profile), is_of_records, profile.distinct, "uuid" not in profile.words

    best = max(filter(fits, identifiers), key=merit, default=None)
    return best.name if best else ""
