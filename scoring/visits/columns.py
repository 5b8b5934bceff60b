"""Which column of a long table holds what, and the words for the types of entry."""

import re
from pathlib import PurePath

import pandas as pd

from scoring.messages import translatable
from scoring.values import headers
from scoring.values.headers import NUMBERED, Headers, header_words
from scoring.values.roles import Roles
from scoring.visits.table import DIAGNOSIS, LAB, MEDICATION

_OTHER_ENTRIES = re.compile(
    r"\b(?:proc|pro[cz]edur\w*|ops|cpt|operation\w*|surg\w*|allerg\w*|device\w*|imaging|vital\w*|diagnosti[ck]\w*)\b"
)
"""What is none of the types, even beside one of their words, as in “drug allergy”."""
_TYPES = {
    LAB: re.compile(r"^l$|\b(?:labs?|labor\w*|lab(?:events?|tests?|results?|values?)|tests?|measurements?|loinc)\b"),
    DIAGNOSIS: re.compile(r"^[hn]?d$|diagn[oó]s|\b(?:diag|[ps]?dx|conditions?|icd\w*|problems?|diseases?)\b"),
    MEDICATION: re.compile(
        r"^m$|m[eé]di[ck]a(?:t|ment)|arznei|verordnung|"
        r"\b(?:meds?|medicines?|rx|drug\w*|prescri\w*|pharma\w*|atc|rezepte?|wirkstoffe?|präparate?)\b"
    ),
}
_MOST_WORDS = 4
"""A longer text is the name of a code, such as “Long-term use of other drugs”."""
_COMMONEST = 50


def types_named(words: list[str]) -> list[str]:
    """The type of entry that each word or short phrase names, or ""."""
    return [_type_named(header_words(word)) for word in words]


def type_of_file(name: str) -> str:
    """The one type that a file is named for, as in Diagnosen_2024.csv, or ""."""
    words = header_words(PurePath(name).name.partition(".")[0])
    named = {_type_named(word) for word in words.split() if len(word) > 1} - {""}
    return named.pop() if len(named) == 1 and not _OTHER_ENTRIES.search(words) else ""


def names_other_entry(word: str) -> bool:
    """Whether this is known to be none of the types, as a procedure is."""
    return bool(_OTHER_ENTRIES.search(header_words(word)))


def _type_named(words: str) -> str:
    if len(words.split()) > _MOST_WORDS or _OTHER_ENTRIES.search(words):
        return ""
    return next((name for name, shape in _TYPES.items() if shape.search(words)), "")


def _type_column(sample: pd.DataFrame) -> str:
    """The column with most cells that name a type.

    Single letters need a header that says so, as M is also a sex. So do names of codes, such as “Liver disease”.
    """

    def cells_naming_a_type(name: str) -> int:
        is_named_type = re.search(r"type?\b|art\b|\b(?:kind|category|domain)\b", header_words(name))
        if not is_named_type and re.search(r"(?:description|bezeichnung|label|title|display)$", header_words(name)):
            return 0
        shortest = 1 if is_named_type else 2
        counts = sample[name].value_counts().head(_COMMONEST)
        return sum(count for word, count in counts.items() if len(word) >= shortest and any(types_named([word])))

    return max(filter(cells_naming_a_type, sample), key=cells_naming_a_type, default="")


ROLES = Roles(
    {
        "patient": translatable("Patient id"),
        "visit": translatable("Visit id"),
        "type": translatable("Type of entry"),
        "code": translatable("Code"),
        "label": translatable("Name of the code"),
        "time": translatable("Date or day"),
        "value": translatable("Lab result"),
        "sex": translatable("Sex"),
        "age": translatable("Age"),
        "birth": translatable("Date of birth"),
        "source_code": translatable("ICD or ATC code behind a local code"),
        "reporter": translatable("Hospital or other reporter"),
        "id": translatable("Id of the row"),
    },
    required=("visit", "type", "code"),
    advice=translatable(
        "Name the columns patient, visit, type and code, where the type is diagnosis, medication or lab."
    ),
    headers={
        "id": headers.ROW_ID,
        "reporter": headers.REPORTER,
        "birth": headers.BIRTH,
        "age": headers.AGE,
        "sex": Headers("sex|gender|geschlecht", r"\b(?:sex|gender|geschlecht)\b"),
        "time": headers.TIME | headers.DAY,
        "patient": headers.PATIENT,
        "visit": Headers(
            f"(?:visit|encounter|enc|admission|adm|hadm|stay|episode|case|fall|aufenthalts?|besuchs?){NUMBERED}?",
            "(?:visit|encounter|admission|stay|episode).*(?:id|no|number)$",
        ),
        "label": headers.CODE_NAME | Headers("text|name"),
        "value": headers.RESULT,
        "code": headers.CODE
        | Headers(
            words=r"[ck]ode\b|schl(?:ü|ue)ssel \b(?:concept|item|icd\w*|atc)\b "
            r"^(?:diagnos(?:is|e)|drug|medication|medikament|wirkstoff|test|analyte?)(?:\s?name)?$"
        ),
    },
    by_values={"type": _type_column},
    stand_ins={"code": "label"},
    barred={
        "code": headers.NEVER_A_CODE,
        "value": headers.NEVER_A_VALUE,
        "age": headers.NEVER_AN_AGE,
        "birth": headers.NEVER_A_BIRTH,
    },
)
