"""Which of the CDM's tables a file is: by its name before it is read, and by its columns after."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from scoring.values.headers import header_words

PERSON, DEATH, CONCEPT = "person", "death", "concept"


class Clinical(NamedTuple):
    """A table with a row for each thing that happened to a person."""

    prefix: str
    """Its columns of codes begin so."""
    times: tuple[str, ...]
    """Its columns of times, the most exact first."""


CLINICAL = {
    "measurement": Clinical("measurement", ("measurement_datetime", "measurement_date")),
    "observation": Clinical("observation", ("observation_datetime", "observation_date")),
    "condition_occurrence": Clinical("condition", ("condition_start_datetime", "condition_start_date")),
    "drug_exposure": Clinical("drug", ("drug_exposure_start_datetime", "drug_exposure_start_date")),
    "procedure_occurrence": Clinical("procedure", ("procedure_datetime", "procedure_date")),
    "device_exposure": Clinical("device", ("device_exposure_start_datetime", "device_exposure_start_date")),
    "visit_occurrence": Clinical("visit", ("visit_start_datetime", "visit_start_date")),
}
_OTHER_TABLES = (
    "care_site cdm_source cohort cohort_definition concept_ancestor concept_class concept_relationship concept_synonym "
    "condition_era cost domain dose_era drug_era drug_strength episode episode_event fact_relationship location "
    "metadata note note_nlp observation_period payer_plan_period provider relationship source_to_concept_map specimen "
    "visit_detail vocabulary"
)
_BY_FILE_NAME = {
    **{name: name for name in (*CLINICAL, PERSON, DEATH, CONCEPT, *_OTHER_TABLES.split())},
    **{clinical.prefix: name for name, clinical in CLINICAL.items()},
}
_PART_NUMBER = re.compile(r"(?:_(?:part_?)?\d+)+$")


def table_named(path: str) -> str:
    """The table that a file, or else its folder, is named for: as in cdm_PERSON.csv.gz and person/part-0.parquet."""
    file = PurePosixPath(path)
    for name in (file.name.removesuffix(".gz").rsplit(".", 1)[0], file.parent.name):
        words = _PART_NUMBER.sub("", header_words(name).replace(" ", "_")).split("_")
        endings = ("_".join(words[start:]) for start in range(len(words)))
        if table := next((_BY_FILE_NAME[ending] for ending in endings if ending in _BY_FILE_NAME), ""):
            return table
    return ""


def column_name(header: str) -> str:
    """A header as the CDM spells it."""
    return header_words(header).replace(" ", "_")


def table_with(header: Iterable[str]) -> str:
    """The table that has these columns, or "". A clinical table needs no more than its concepts and its persons."""
    columns = set(map(column_name, header))
    if "person_id" not in columns:
        return CONCEPT if {"concept_id", "concept_name"} <= columns else ""
    for name, clinical in CLINICAL.items():
        has_codes = not columns.isdisjoint({f"{clinical.prefix}_concept_id", f"{clinical.prefix}_source_value"})
        # A table of eras has the same concepts.
        if has_codes and f"{clinical.prefix}_era_id" not in columns:
            return name
    if {"gender_concept_id", "year_of_birth"} & columns:
        return PERSON
    is_about_death = all(name.startswith(("person_id", "death_", "cause_")) for name in columns)
    return DEATH if is_about_death and "death_date" in columns else ""
