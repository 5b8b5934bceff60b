"""Which column of a long table holds what, and the words for the types of entry."""

import re

import pandas as pd

from scoring.messages import translatable
from scoring.values import headers
from scoring.values.headers import NUMBERED, Headers, header_words
from scoring.values.missing import trimmed
from scoring.values.roles import Roles
from scoring.visits.table import DIAGNOSIS, LAB, MEDICATION

_TYPES = {
    DIAGNOSIS: re.compile(r"diag.*|dx|d|condition.*|icd.*|problems?", re.IGNORECASE),
    MEDICATION: re.compile(r"med|meds|medi[ck]a.*|medicines?|m|rx|drug.*|prescription.*|arznei.*", re.IGNORECASE),
    LAB: re.compile(r"lab.*|l|tests?|measurements?", re.IGNORECASE),
}
_COMMONEST = 50


def types_named(words: list[str]) -> list[str]:
    """The type of entry that each word names, or ""."""
    return [next((name for name, shape in _TYPES.items() if shape.fullmatch(word)), "") for word in trimmed(words)]


def _type_column(sample: pd.DataFrame) -> str:
    """The column with most cells that name a type. Single letters need a header that says so, as M is also a sex."""

    def cells_naming_a_type(name: str) -> int:
        shortest = 1 if re.search(r"type?\b|\b(?:kind|category|domain|art)\b", header_words(name)) else 2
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
        "id": translatable("Id of the row"),
    },
    required=("visit", "type", "code"),
    advice=translatable(
        "Name the columns patient, visit, type and code, where the type is diagnosis, medication or lab."
    ),
    headers={
        "id": headers.ROW_ID,
        "time": headers.TIME | headers.DAY,
        "patient": headers.PATIENT,
        "visit": Headers(
            f"(?:visit|encounter|enc|admission|adm|hadm|stay|episode|case|fall|aufenthalts?|besuchs?){NUMBERED}?",
            "(?:visit|encounter|admission|stay|episode).*(?:id|no|number)$",
        ),
        "label": headers.CODE_NAME | Headers("text|name"),
        "value": headers.RESULT,
        "code": headers.CODE | Headers(words=r"[ck]ode\b|schl(?:ü|ue)ssel \b(?:concept|item|icd\w*|atc)\b"),
    },
    by_values={"type": _type_column},
    stand_ins={"code": "label"},
)
