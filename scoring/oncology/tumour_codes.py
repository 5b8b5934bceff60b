"""What a tumour's ICD-10, topography and morphology say. Each takes a code in lower case, and gives "" if unsure."""

import re

SITE_OF_ORGAN = {"c50": "breast", "c18": "colorectal", "c19": "colorectal", "c20": "colorectal", "c61": "prostate"}

_ORGAN_OF_IN_SITU = {
    **{"d05": "c50", "d010": "c18", "d011": "c19", "d012": "c20", "d06": "c53", "d070": "c54", "d071": "c51"},
    **{"d072": "c52", "d073": "c57", "d074": "c60", "d075": "c61", "d076": "c63"},
}
_NAMED_BY_MORPHOLOGY = ("c43", "c45", "c46", "c47", "c48", "c49")
_FIRST_WITHOUT_ORGAN = "c76"
_MORPHOLOGY = re.compile(r"m?-?(?P<histology>[89]\d{3})(?:/?(?P<behaviour>\d))?")


def topography_organ(topography: str) -> str:
    """The organ, as the first three characters of an ICD-O-3 topography."""
    return _without_point(topography)[:3] if topography.startswith("c") else ""


def icd10_organ(icd10: str) -> str:
    """The organ, as a topography names it. Melanomas, sarcomas and lymphomas are not coded by organ."""
    code = _without_point(icd10)
    if code.startswith("d"):
        return _ORGAN_OF_IN_SITU.get(code[:4]) or _ORGAN_OF_IN_SITU.get(code[:3], "")
    return code[:3] if code < _FIRST_WITHOUT_ORGAN and not code.startswith(_NAMED_BY_MORPHOLOGY) else ""


def organ(icd10: str, topography: str) -> str:
    return icd10_organ(icd10) if icd10 else topography_organ(topography)


def subsite(code: str) -> str:
    """The subsite of breast or colon. The subsites 8 and 9, overlapping and unspecified, contradict no other."""
    return _without_point(code)[:4] if re.match(r"c(50|18)[0-7]", _without_point(code)) else ""


def icd10_behaviour(icd10: str) -> str:
    """The ICD-O-3 behaviour that a diagnosis implies, for the organs of `SITE_OF_ORGAN`."""
    if icd10_organ(icd10) not in SITE_OF_ORGAN:
        return ""
    return "2" if icd10.startswith("d") else "3"


def histology(morphology: str) -> str:
    return found["histology"] if (found := _MORPHOLOGY.fullmatch(morphology)) else ""


def behaviour(morphology: str) -> str:
    return found["behaviour"] or "" if (found := _MORPHOLOGY.fullmatch(morphology)) else ""


def _without_point(code: str) -> str:
    return code.replace(".", "") if re.fullmatch(r"[cd]\d\d(\.?\d{1,2})?", code) else ""
