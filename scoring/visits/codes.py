"""Which spellings are one code, and which codes are of ICD-10, ICD-9 or ATC."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scoring.values import cells
from scoring.values.codes import plain_code, spelling_key
from scoring.visits.table import DIAGNOSIS, MEDICATION

ICD10, ICD9, ATC = "ICD-10 ", "ICD-9 ", "ATC "
"""A standard code is one of these, and then the code in capitals without its dot."""
FULLY_CODED = 5
"""With a median of so many diagnoses, visits list more than their reasons."""

# German codes may end in a dash, a dagger or an asterisk, and in a letter each for certainty and side.
_ICD = re.compile(r"(E\d{3}(?=\.)|[A-Z]\d[\dA-Z]|\d{3})[., ]?([\dA-Z]{0,4})-?[†+*!]?(?: [GRLB]){0,2}")
_ICD10 = re.compile(r"[A-Z]\d[\dA-Z]{1,5}")
_ICD9 = re.compile(r"\d{3,5}|V\d{2,4}|E\d{3,4}")
_ONLY_ICD9 = re.compile(r"\d{3}[.,]\d\d?|V\d\d\.?\d\d?")
_FREQUENT_ICD9 = {"4019", "4011", "25000", "2724", "4280", "42731", "41401", "5849", "5990", "53081", "2859", "49390"}
_COMMONEST = 20
"""Local codes are numbers too, so ICD-9 must show by its dot, a V code, or a frequent code among the commonest."""
_ATC = re.compile(r"[A-Z]\d\d[A-Z](?:[A-Z](?:\d\d)?)?")


def diagnosis_key(code: str) -> str:
    """What a diagnosis's spellings share: E11.65 is E1165, 250.00 is 25000, and G63.2* is G63.2."""
    match = _ICD.fullmatch(code.upper().removesuffix("."))
    return match[1] + match[2] if match else spelling_key(code)


def medication_key(code: str) -> str:
    """What a medication's spellings share: “A10 BA02” is A10BA02."""
    return spelling_key("".join(code.split()))


def code_key(code: str) -> str:
    """What the spellings of a code of either type share."""
    return medication_key(plain_code(diagnosis_key(code)))


KEYS = {DIAGNOSIS: diagnosis_key, MEDICATION: medication_key}


@dataclass(frozen=True)
class Classifications:
    """The editions of ICD that a table's diagnoses are in. One code can't tell, as a local D12 looks alike."""

    icd10: bool
    icd9: bool
    lists_comorbidities: bool
    """Whether visits usually have many diagnoses, as in a hospital's coding. Only then does a missing one say much."""

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        diagnoses = rows[rows["type"] == DIAGNOSIS]
        written = list(_written(diagnoses).unique())
        keys = list(map(diagnosis_key, written))
        chapters = {key[0] for key in keys if _ICD10.fullmatch(key)} - set("EV")
        lengths = np.array([len(key) for key in keys if key.isdecimal()])
        is_icd10 = len(chapters) > 1 or any(re.match(r"[A-UW-Z]\d\d\.\d", code.upper()) for code in written)
        is_icd9 = len(lengths) > 0 and (lengths > 5).mean() < 0.1 and (lengths > 3).mean() >= 0.5
        commonest = map(diagnosis_key, _written(diagnoses).value_counts().nlargest(_COMMONEST).index)
        has_sign = any(map(_ONLY_ICD9.fullmatch, written)) or not _FREQUENT_ICD9.isdisjoint(commonest)
        usual_count = diagnoses.groupby(["patient", "visit"], observed=True)["code"].nunique().median()
        return cls(is_icd10, bool(is_icd9 and has_sign), bool(usual_count >= FULLY_CODED))

    def standard_codes(self, rows: pd.DataFrame) -> pd.Categorical:
        """Each row's standard code, or ""."""
        written = _written(rows)
        of_diagnoses, of_medications = (
            cells.categories(written.codes, list(map(standard, written.categories))) for standard in (self._icd, _atc)
        )
        others = cells.where((rows["type"] == MEDICATION).to_numpy(), of_medications, cells.blank(len(rows)))
        return cells.where((rows["type"] == DIAGNOSIS).to_numpy(), of_diagnoses, others)

    def _icd(self, code: str) -> str:
        if code.startswith(ICD9):
            return ICD9 + diagnosis_key(code.removeprefix(ICD9))
        key = diagnosis_key(code)
        may_be_icd10 = self.icd10 and _ICD10.fullmatch(key) and not re.match(r"E\d{3}\.", code)
        if self.icd9 and _ICD9.fullmatch(key) and not (may_be_icd10 and key.startswith("E")):
            return ICD9 + key
        return ICD10 + key if may_be_icd10 else ""


def _atc(code: str) -> str:
    key = medication_key(code).upper()
    return ATC + key if _ATC.fullmatch(key) else ""


def _written(rows: pd.DataFrame) -> pd.Categorical:
    return cells.first_filled(rows["source_code"].array, rows["code"].array)
