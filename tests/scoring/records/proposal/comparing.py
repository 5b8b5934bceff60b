"""Compares proposed settings with the truth, for the tests and the benchmark."""

from typing import NamedTuple

from scoring.oncology.codings import word_of
from scoring.records import prepare
from scoring.records.column_values import words_of_codes
from scoring.records.understood import Understood, sources_of

LAYOUT_FILES = {
    "canreg": "-,sex,age_at_diagnosis,birth_date,diagnosis_date,topography,morphology,behaviour,basis,icd10,"
    "vital_status,last_contact_date",
    "encr": "-,birth_date month,birth_date year,age_at_diagnosis,sex,-,diagnosis_date month,diagnosis_date year,basis,"
    "topography,morphology,behaviour,vital_status,last_contact_date month,last_contact_date year",
    "german": "-,sex,age_at_diagnosis,birth_date,diagnosis_date,icd10,morphology,tnm,death_date",
    "naaccr": "-,sex,age_at_diagnosis,birth_date,diagnosis_date,topography,morphology,behaviour,nodes_examined,"
    "nodes_positive,vital_status,last_contact_date,-",
    "seerstat": "-,sex,age_at_diagnosis,diagnosis_date year,topography,morphology,grade,vital_status,"
    "last_contact_date year",
}
"""The meanings of the columns of the files in ../shared/data/layouts, in their order."""


class Comparison(NamedTuple):
    found: list[str]
    missed: list[str]
    wrong: list[str]


def truth_of_layout_file(name):
    return [meaning.strip("-") for meaning in LAYOUT_FILES[name].split(",")]


def compare(settings, truth):
    """A column with the right meaning and no staging counts as found: the rules then keep its TNM apart by order."""
    result = Comparison([], [], [])
    for column, true in zip(settings.columns, truth, strict=False):
        given = " ".join(filter(None, [column.meaning, column.part, column.staging]))
        if given and given in (true, true.removesuffix(" clinical").removesuffix(" pathological")):
            result.found.append(true)
        elif given:
            result.wrong.append(f"{column.name}: {given} for {true or 'nothing'}")
        elif true:
            result.missed.append(true)
    return result


def words_read(frame, settings, meaning):
    """Each row's standard word as the rules get it, or None where the column or its coding is not known."""
    sources = sources_of(meaning, settings)
    if not sources:
        return None
    codes, words = Understood(prepare.cleaned(frame.astype(str), settings, sources[0].columns)).values(sources[0])
    return [words[code] for code in codes]


def misread_codings(frame, settings, tumours):
    """The meanings for which some row's word is not the simulated one."""
    true = {
        "sex": tumours.sex.map({"M": "male", "W": "female"}),
        "vital_status": tumours.is_dead.map({True: "dead", False: "alive"}),
        "laterality": tumours.laterality.map({"L": "one_side", "R": "one_side", "T": "no_side"}),
        "basis": tumours.basis_of_diagnosis.map({"7": "microscopic", "1": "clinical", "2": "clinical"}),
    }
    return [
        meaning
        for meaning, words in true.items()
        if (read := words_read(frame, settings, meaning))
        if any(word and word != right for word, right, known in zip(read, words, words.notna(), strict=True) if known)
    ]


def compare_invented(settings, fields):
    """As `compare`, with misread codes among the wrong. A death certificate may be read as without microscopy."""
    result = compare(settings, [field.meaning for field in fields])
    for column, field in zip(settings.columns, fields, strict=False):
        table = words_of_codes(column, settings) or {}
        for code, true in (field.words or {}).items() if column.meaning == field.meaning else ():
            word = word_of(code, table) if (field.cells == code).any() else ""
            if word not in ("", true) and (word, true) != ("clinical", "certificate"):
                result.wrong.append(f"{column.name}: {code} is {word} for {true}")
    return result
