"""The values that oncology knows as right however rare they are, such as the sex of a man with breast cancer."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import pandas as pd

from scoring.oncology import tumour_codes
from scoring.oncology.morphologies import FIRST_OF_BLOOD_AND_LYMPH
from scoring.oncology.rare_but_right import rare_but_right
from scoring.records.rules.bindings import Bindings
from scoring.records.rules.families.stage_groups import STAGE_GROUPS, is_confirmed
from scoring.records.rules.family import Check
from scoring.records.settings import RecordSettings
from scoring.records.understood import NOTHING, Understood, sources_of
from scoring.values.coded import combine

_MEANINGS = ("topography", "icd10", "morphology", "sex")
_CONFIRMED_STAGE = Check(
    key="confirmed-stage",
    family=STAGE_GROUPS,
    severity="warning",
    message="",
    needs=("stage", "schemes", "possible_t", "possible_n"),
    optional=("possible_m", "edition", "age_band"),
    check=is_confirmed,
)
"""No rule, though it reads its columns as one does. A stage that is rare for its T may be usual at its site."""


Cells = Iterator[tuple[str, np.ndarray]]
"""Columns, each with the records in which its value is excused."""


def excused_cells(data: pd.DataFrame, settings: RecordSettings) -> dict[str, np.ndarray]:
    """For some columns of the cleaned records, the rows in which the value is right however rare it is."""
    return _cells(data, settings, _rare_tumours, _confirmed_stages, _last_contacts_of_the_living)


def rare_tumour_cells(data: pd.DataFrame, settings: RecordSettings) -> dict[str, np.ndarray]:
    """Those of the `excused_cells` that hold the sex, histology or site of a rare tumour."""
    return _cells(data, settings, _rare_tumours)


def _cells(
    data: pd.DataFrame, settings: RecordSettings, *finders: Callable[[Understood, RecordSettings], Cells]
) -> dict[str, np.ndarray]:
    understood = Understood(data)
    cells: dict[str, np.ndarray] = {}
    for find in finders:
        for name, rows in find(understood, settings):
            cells.setdefault(name, np.zeros(len(data), bool))[rows] = True
    return cells


def _rare_tumours(understood: Understood, settings: RecordSettings) -> Cells:
    sources = {meaning: next(iter(sources_of(meaning, settings)), NOTHING) for meaning in _MEANINGS}
    excused = combine(_excused_meanings, *map(understood.values, sources.values()))
    for meaning, source in sources.items():
        for name in source.fields:
            yield name, np.array([meaning in meanings.split() for meanings in excused.values], bool)[excused.codes]


def _confirmed_stages(understood: Understood, settings: RecordSettings) -> Cells:
    for binding in Bindings(settings).of(_CONFIRMED_STAGE):
        hits, _ = _CONFIRMED_STAGE.find(binding, understood)
        yield hits.fields[0], hits.rows


def _last_contacts_of_the_living(understood: Understood, settings: RecordSettings) -> Cells:
    """A patient can be lost to follow-up at any time."""
    for status in sources_of("vital_status", settings)[:1]:
        for contact in sources_of("last_contact_date", settings):
            yield contact.fields[0], understood.values(status).each("alive".__eq__) > 0


@lru_cache(maxsize=20_000)
def _excused_meanings(topography: str, icd10: str, morphology: str, sex: str) -> str:
    """A lymphoma has its ICD-10 code from the histology, so its site is the odd value. Else the histology is."""
    histology = tumour_codes.histology(morphology)
    sites = tumour_codes.sites_of_place(tumour_codes.place(topography, icd10))
    pairs = rare_but_right(sites=sites, histology=histology, sex=sex)
    meanings = ["sex"] if ("sex", "site") in pairs else []
    if ("histology", "site") in pairs and tumour_codes.behaviour(morphology) in ("", "3"):
        meanings.append("topography" if int(histology) >= FIRST_OF_BLOOD_AND_LYMPH else "morphology")
    return " ".join(meanings)
