"""Columns that a reader takes in as one line: a TNM classification, or the parts of a date."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from django.utils.translation import gettext

from reviewapp.kinds.records.importing.words import TNM_LINES
from scoring.oncology.meanings import MEANINGS
from scoring.records.settings import Column

_TNM_ORDER = ("y_symbol", "t_prefix", "t", "n_prefix", "n", "m_prefix", "m")
_DATE_ORDER = ("year", "month", "day", "precision")
_NAMED_CATEGORY = re.compile(r"[yracpu]{0,3}[tnm]", re.IGNORECASE)


class Line(NamedTuple):
    meaning: str
    """"tnm", or the meaning of the date."""
    staging: str
    columns: dict[str, str]
    """The column of each part, in reading order."""

    @property
    def title(self) -> str:
        return str(TNM_LINES[self.staging]) if self.meaning == "tnm" else gettext(MEANINGS[self.meaning])

    def text(self, values: Mapping[str, str]) -> str:
        """The line as a registrar writes it, such as “ypT2 pN0 cM0” or “2019-06”. A missing value is ""."""
        parts = {part: values.get(name, "") for part, name in self.columns.items()}
        return _tnm_text(parts) if self.meaning == "tnm" else _date_text(parts)


def lines_of(columns: Sequence[Column]) -> list[Line]:
    """Where two columns hold the same part, nothing tells which belong together, so they make no line."""
    members: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for column in columns:
        if column.is_date_part:
            members[column.meaning, ""].append((column.part, column.name))
        elif column.meaning in _TNM_ORDER:
            members["tnm", column.staging].append((column.meaning, column.name))
    lines = []
    for (meaning, staging), pairs in members.items():
        named = dict(pairs)
        if len(named) == len(pairs) > 1 and not named.keys().isdisjoint({"year", "t", "n", "m"}):
            order = (*_TNM_ORDER, *_DATE_ORDER)
            lines.append(Line(meaning, staging, {part: named[part] for part in order if part in named}))
    return lines


def _tnm_text(parts: Mapping[str, str]) -> str:
    text = " ".join(_category(letter, parts) for letter in "tnm" if parts.get(letter))
    after_therapy = parts.get("y_symbol", "").lower() == "y"
    return f"y{text}" if after_therapy and text and not text.startswith("y") else text


def _category(letter: str, parts: Mapping[str, str]) -> str:
    value, prefix = parts[letter], parts.get(f"{letter}_prefix", "")
    if not _NAMED_CATEGORY.match(value):
        value = letter.upper() + value
    return prefix + value if value[0].lower() == letter and prefix.isalpha() else value


def _date_text(parts: Mapping[str, str]) -> str:
    known = takewhile(bool, (parts.get(part, "") for part in ("year", "month", "day")))
    return "-".join(number.zfill(2) for number in known)
