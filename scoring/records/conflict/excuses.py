"""The values that make a record rare in a way that oncology knows as right, such as the sex of a man's breast cancer."""

import numpy as np
import pandas as pd

from scoring.oncology import tumour_codes
from scoring.oncology.morphologies import FIRST_OF_BLOOD_AND_LYMPH
from scoring.oncology.rare_but_right import rare_but_right
from scoring.records.settings import RecordSettings
from scoring.records.understood import NOTHING, Understood, sources_of
from scoring.values.coded import combine

_MEANINGS = ("topography", "icd10", "morphology", "sex")


def excused_cells(data: pd.DataFrame, settings: RecordSettings) -> dict[str, np.ndarray]:
    """For some columns of the cleaned records, the rows in which the value is rare but right."""
    understood = Understood(data)
    sources = {meaning: next(iter(sources_of(meaning, settings)), NOTHING) for meaning in _MEANINGS}
    excused = combine(_excused_meanings, *map(understood.values, sources.values()))
    return {
        name: np.array([meaning in meanings.split() for meanings in excused.values], bool)[excused.codes]
        for meaning, source in sources.items()
        for name in source.fields
    }


def _excused_meanings(topography: str, icd10: str, morphology: str, sex: str) -> str:
    """A lymphoma has its ICD-10 code from the histology, so its site is the odd value. Other tumours are the reverse."""
    histology = tumour_codes.histology(morphology)
    sites = tumour_codes.sites_of_place(tumour_codes.place(topography, icd10))
    pairs = rare_but_right(sites=sites, histology=histology, sex=sex)
    meanings = ["sex"] if ("sex", "site") in pairs else []
    if ("histology", "site") in pairs and tumour_codes.behaviour(morphology) in ("", "3"):
        meanings.append("topography" if int(histology) >= FIRST_OF_BLOOD_AND_LYMPH else "morphology")
    return " ".join(meanings)
