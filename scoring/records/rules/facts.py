"""What the built-in rules know of a record, whatever its columns are called and however they are coded.

A fact is read from lower-case text, and is "" when the value is missing or not understood.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from scoring.records.rules.rule import quantity
from scoring.values.dates import day_range


class Fact(NamedTuple):
    meanings: tuple[str, ...]
    """Any one of them will do. The first that the source has is named as the suspect field."""
    read: Callable[..., str] = str
    """Takes the value of each meaning, then of each extra, after `codings` has put codes into words."""
    extras: tuple[str, ...] = ()
    """Used where the source has them. A fact with extras alone is always known."""


SITES = {"c50": "breast", "c18": "colorectal", "c19": "colorectal", "c20": "colorectal", "c61": "prostate"}

_ORGAN_OF_IN_SITU = {
    **{"d05": "c50", "d010": "c18", "d011": "c19", "d012": "c20", "d06": "c53", "d070": "c54", "d071": "c51"},
    **{"d072": "c52", "d073": "c57", "d074": "c60", "d075": "c61", "d076": "c63"},
}
_NAMED_BY_MORPHOLOGY = ("c43", "c45", "c46", "c47", "c48", "c49")
_CATEGORY = r"(?P<prefix>[yra]{0,2}[cpu]?)[tnm]?(?P<category>x|is|[0-4](?:mi|[a-e])?)(?:c|\d)? ?(?:\(.*\))?"


def _digits_of(code: str) -> str:
    return code.replace(".", "") if re.fullmatch(r"[cd]\d\d(\.?\d{1,2})?", code) else ""


def _topography_organ(topography: str) -> str:
    return _digits_of(topography)[:3] if topography.startswith("c") else ""


def _icd10_organ(icd10: str) -> str:
    """As a topography's first three characters. Melanomas, sarcomas and lymphomas are not coded by organ."""
    code = _digits_of(icd10)
    if code.startswith("d"):
        return _ORGAN_OF_IN_SITU.get(code[:4]) or _ORGAN_OF_IN_SITU.get(code[:3], "")
    return code[:3] if code < "c76" and not code.startswith(_NAMED_BY_MORPHOLOGY) else ""


def _organ(icd10: str, topography: str) -> str:
    return _icd10_organ(icd10) if icd10 else _topography_organ(topography)


def _subsite(code: str) -> str:
    """Of breast or colon. The subsites 8 and 9, overlapping and unspecified, contradict no other."""
    return _digits_of(code)[:4] if re.match(r"c(50|18)[0-7]", _digits_of(code)) else ""


def _icd10_behaviour(icd10: str) -> str:
    if _icd10_organ(icd10) not in SITES:
        return ""
    return "2" if icd10.startswith("d") else "3"


def _morphology_part(morphology: str, part: int) -> str:
    code = re.fullmatch(r"m?-?([89]\d{3})(?:/?(\d))?", morphology)
    return (code[part] or "") if code else ""


def _category(value: str) -> str:
    found = re.fullmatch(_CATEGORY, value)
    return found["category"] if found else ""


def _prefix(category: str, prefix: str, y_symbol: str) -> str:
    """c, p, u, or y for anything after neoadjuvant therapy. It may be a column or be written into the category."""
    found = re.fullmatch(_CATEGORY, category)
    written = prefix or (found["prefix"] if found else "")
    return "y" if "y" in written or y_symbol == "y" else written


def _number(value: str, unknown_from: float) -> str:
    return value if quantity(value) < unknown_from else ""


def _is_there(*values: str) -> bool:
    return any(quantity(value) >= 0 or day_range(value)[0] for value in values)


def _life(status: str, *of_death: str) -> str:
    return "dead" if status == "dead" or any(of_death) else "no_death"


def _stage(value: str) -> str:
    """NAACCR writes stage IVA as 4A."""
    found = re.fullmatch(r"(?:stage )?([0-4]|iv|i{1,3})(?:[a-d]\d?)?", value)
    return {"1": "i", "2": "ii", "3": "iii", "4": "iv"}.get(found[1], found[1]) if found else ""


_PLACE = ("icd10", "topography")
_DEATH = ("death_date", "days_to_death", "age_at_death")

FACTS = {
    **{name: Fact((name,)) for name in ("sex", "laterality", "basis", "vital_status")},
    "days_to_death": Fact(("days_to_death",)),
    # A date may be known only to the month or the year.
    **{f"first_{name}": Fact((name,), lambda date: day_range(date)[0]) for name in ("birth_date", "diagnosis_date")},
    **{f"last_{name}": Fact((name,), lambda date: day_range(date)[1]) for name in ("diagnosis_date", "death_date")},
    **{name: Fact((name,), lambda age: _number(age, 999)) for name in ("age_at_diagnosis", "age_at_death")},
    # From 90 on, NAACCR's node counts are codes.
    **{name: Fact((name,), lambda count: _number(count, 90)) for name in ("nodes_examined", "nodes_positive")},
    **{name: Fact((name,), _category) for name in "tnm"},
    **{f"{name}_prefix": Fact((name,), _prefix, (f"{name}_prefix", "y_symbol")) for name in "tm"},
    "organ": Fact(_PLACE, _organ),
    "site": Fact(_PLACE, lambda icd10, topography: SITES.get(_organ(icd10, topography), "")),
    "icd10_organ": Fact(("icd10",), _icd10_organ),
    "icd10_subsite": Fact(("icd10",), _subsite),
    "icd10_behaviour": Fact(("icd10",), _icd10_behaviour),
    "topography_organ": Fact(("topography",), _topography_organ),
    "topography_subsite": Fact(("topography",), _subsite),
    "histology": Fact(("morphology",), lambda code: _morphology_part(code, 1)),
    "behaviour": Fact(("behaviour", "morphology"), lambda digit, code: digit.lstrip("/") or _morphology_part(code, 2)),
    "grade": Fact(("grade",), lambda grade: grade.removeprefix("g")),
    "stage": Fact(("stage",), _stage),
    "metastasis_site": Fact(("metastasis_site",), lambda sites: sites if re.match("[a-z]{3}", sites) else ""),
    "edition": Fact((), lambda edition: "early" if re.match(r"0?[1-4](\D|$)", edition) else "later", ("tnm_edition",)),
    "life": Fact(("vital_status", *_DEATH), _life),
    "death": Fact(_DEATH, lambda *values: "recorded" if _is_there(*values) else ""),
}
