"""Which column of a table holds what."""

import pandas as pd

from scoring.messages import translatable
from scoring.values import headers
from scoring.values.headers import NUMBERED, Headers
from scoring.values.roles import Roles

_FEWEST_GAPS = 2
"""A status such as "not done" has one gap between words; a report has more."""


def _wordiest_column(sample: pd.DataFrame) -> str:
    gaps = {name: sample[name].astype("str").str.count(r"\s").mean() for name in sample}
    return max((name for name in gaps if gaps[name] >= _FEWEST_GAPS), key=gaps.__getitem__, default="")


ROLES = Roles(
    {
        "text": translatable("The report’s text"),
        "id": translatable("Report id"),
        "line": translatable("Line number within the report"),
        "patient": translatable("Patient id"),
        "reporter": translatable("Hospital or other reporter"),
        "er": translatable("Coded ER status"),
        "pr": translatable("Coded PR status"),
        "her2": translatable("Coded HER2 status"),
    },
    required=("text",),
    advice=translatable("Give one row for each report, with a column called “text”."),
    headers={
        "her2": Headers(
            "her2(?:neu)?(?:status)?", r"(?:her|хер)\s?2.*(?:status|final|summary) \b(?:her|хер)\s?2|erb\s?b\s?2"
        ),
        "er": Headers("(?:er|ер)(?:status)?", r"\b(?:er|ер)\b|strogen|естроген"),
        "pr": Headers("(?:pr|pgr|пр)(?:status)?", r"\b(?:pr|pg\s?r|пр)\b|progesteron|прогестерон"),
        "id": Headers("id", rf"(?:report|befund|document|note|case|accession)\s?{NUMBERED}\b ^file\s?(?:name)?$"),
        "line": Headers(rf"(?:text|note|report)?(?:line|zeilen?|ред|seq|sequence|segment){NUMBERED}? setid"),
        "patient": headers.PATIENT,
        "reporter": headers.REPORTER,
        "text": Headers("text|текст", "text$|текст ^(?:report|befund|bericht|note|епикриза)$"),
    },
    by_values={"text": _wordiest_column},
)
