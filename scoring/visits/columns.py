"""Which column of a long table holds what, from generic header words and the values."""

import re

import pandas as pd

from scoring.messages import translatable
from scoring.values.headers import columns_by_header, header_words
from scoring.values.roles import Columns, Roles
from scoring.visits import cells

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
)

_NUMBER = r"(?: ?(?:id|no|nr|number|nummer|num|key))?"
# Each role's patterns, the most telling first. The roles choose in this order, and a column serves only one.
_HEADERS = {
    "id": [r"^(?:(?:row|record|entry|item|event|line|lfd) ?)?(?:id|uuid|nr|no)$"],
    "time": [r"^(?:time|date|day|datum|zeit)$", r"time\b|date\b|datum\b|\b(?:days?|timestamp|tag|zeit\w*|start)\b"],
    "patient": [
        rf"^(?:patient(?:en)?|pat|person|subject|member){_NUMBER}$|^(?:pid|mrn|uniquepid|pseudonym)$",
        r"\b(?:patient|person|subject)\b.*\b(?:id|no|number)$",
    ],
    "visit": [
        rf"^(?:visit|encounter|enc|admission|adm|hadm|stay|episode|case|fall|aufenthalts?|besuchs?){_NUMBER}$",
        r"(?:visit|encounter|admission|stay|episode).*(?:id|no|number)$",
    ],
    "label": [r"^(?:label|description|title|display|text|name|bezeichnung)$", r"\b(?:label|description|title)$"],
    "value": [r"^(?:value|result|wert|ergebnis)$", r"\b(?:value\w*|result|\w*wert)\b"],
    "code": [r"^(?:code|kode)$", r"[ck]ode\b|schl(?:ü|ue)ssel", r"\b(?:concept|item|icd\w*|atc|loinc)\b"],
}


def propose_columns(frame: pd.DataFrame, settled: Columns) -> Columns:
    columns = columns_by_header(frame, _HEADERS, {"type": _type_column(frame)} | settled)
    if "code" not in columns and "label" in columns:
        columns["code"] = columns.pop("label")
    return columns


def _type_column(frame: pd.DataFrame) -> str:
    """The column with most cells that name a type. Single letters need a header that says so, as M is also a sex."""
    sample = frame.iloc[:: len(frame) // 5000 + 1]

    def evidence(name: str) -> int:
        shortest = 1 if re.search(r"type?\b|\b(?:kind|category|domain|art)\b", header_words(name)) else 2
        counts = sample[name].value_counts().head(50)
        return sum(count for word, count in counts.items() if len(word) >= shortest and cells.type_named(word))

    best = max(frame, key=evidence)
    return best if evidence(best) else ""
